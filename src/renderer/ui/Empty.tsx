import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon
  title: string
  children?: ReactNode
}): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1.5 px-5 py-14 text-center">
      <Icon size={22} strokeWidth={1.5} aria-hidden className="mb-1 text-muted" />
      <h2 className="text-base font-medium">{title}</h2>
      <div className="wrap-anywhere text-muted">{children}</div>
    </div>
  )
}

/** A line in the place of content that is not there, or not yet. */
export function Status({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="py-6 text-center text-muted">
      {children}
    </p>
  )
}

export const Loading = (): ReactNode => <Status>Loading…</Status>
