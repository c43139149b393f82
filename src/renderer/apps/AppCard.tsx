import { AppWindow } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Exact } from '../ui/Exact.tsx'

const PLACES = {
  inline: 'my-1.5 rounded-lg border',
  window: 'fixed inset-0 z-10',
  conversation: 'absolute inset-0 z-10 mb-2 border-b',
}

export type Place = keyof typeof PLACES

interface AppCardProps extends ComponentProps<'section'> {
  server: string
  place?: Place
  actions?: ReactNode
}

/** Marks where the window ends and a server's own drawing begins. */
export function AppCard({ server, place = 'inline', actions, children, ...props }: AppCardProps): ReactNode {
  return (
    <section
      role="group"
      data-keeps-focus
      aria-label={`App of ${server}`}
      className={`flex flex-col overflow-clip bg-surface outline-none ${PLACES[place]}`}
      {...props}
    >
      <div className="flex h-8 shrink-0 items-center gap-1 bg-sidebar pr-0.5 pl-3 text-xs text-muted">
        <AppWindow size={13} aria-hidden className="mr-0.5 shrink-0" />
        <p className="min-w-0 flex-1 truncate">
          App of <Exact text={server} />
        </p>
        {actions}
      </div>
      {children}
    </section>
  )
}
