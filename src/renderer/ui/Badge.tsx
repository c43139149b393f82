import type { ReactNode } from 'react'

const TONES = {
  neutral: 'bg-sunken text-muted',
  accent: 'bg-accent-soft text-accent',
  attention: 'bg-attention-soft text-attention',
  failed: 'bg-failed-soft text-failed',
}

export type Tone = keyof typeof TONES

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={`inline-block shrink-0 rounded-sm px-1.5 py-px font-sans text-xs whitespace-nowrap ${TONES[tone]}`}
    >
      {children}
    </span>
  )
}

const DOTS = { neutral: 'bg-line-strong', accent: 'bg-accent', attention: 'bg-attention', failed: 'bg-failed' }

export function Dot({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  const naming = label ? { role: 'img', 'aria-label': label, title: label } : {}
  return <span {...naming} className={`size-2 shrink-0 rounded-lg ${DOTS[tone]}`} />
}
