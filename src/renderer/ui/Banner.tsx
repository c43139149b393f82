import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Notice } from '../../shared/chat-events.ts'

const TONES = {
  info: { Icon: Info, surface: 'bg-sunken', ink: 'text-muted' },
  attention: { Icon: TriangleAlert, surface: 'bg-attention-soft', ink: 'text-attention' },
  failed: { Icon: CircleAlert, surface: 'bg-failed-soft', ink: 'text-failed' },
}

export function Banner({
  tone,
  actions,
  children,
}: {
  tone: Notice['tone']
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  const { Icon, surface, ink } = TONES[tone]
  return (
    <div
      role={tone === 'failed' ? 'alert' : undefined}
      className={`flex shrink-0 flex-wrap items-center justify-end gap-2 rounded-md px-3 py-2 ${surface}`}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2">
        <Icon size={14} aria-hidden className={`mt-0.5 shrink-0 ${ink}`} />
        <div className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap">{children}</div>
      </div>
      {actions}
    </div>
  )
}

export function Failure({ error }: { error: string | undefined }): ReactNode {
  return error && <Banner tone="failed">{error}</Banner>
}
