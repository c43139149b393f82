import type { ReactNode } from 'react'

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 24 24" aria-hidden className="shrink-0 fill-accent">
      <path d="M3 3h4v3h3V3h4v3h3V3h4v18h-5.5v-6a3.5 3.5 0 0 0-7 0v6H3z" />
    </svg>
  )
}
