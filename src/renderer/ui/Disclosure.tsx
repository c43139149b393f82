import { ChevronRight } from 'lucide-react'
import { type MouseEvent, type ReactNode, useState } from 'react'

interface DisclosureProps {
  summary: ReactNode
  /** Opens it from outside, as a search that lands in it does. */
  forceOpen?: boolean
  className?: string
  children: ReactNode
}

/** Its content exists only while it is open. */
export function Disclosure({ summary, forceOpen = false, className = '', children }: DisclosureProps): ReactNode {
  const [isOpen, setOpened] = useState(forceOpen)
  const [wasForced, setForced] = useState(forceOpen)
  if (forceOpen !== wasForced) {
    setForced(forceOpen)
    setOpened(isOpen || forceOpen)
  }

  function toggle(event: MouseEvent): void {
    event.preventDefault()
    setOpened(!isOpen)
  }

  return (
    <details open={isOpen} className="min-w-0">
      <summary
        onClick={toggle}
        className={`flex min-h-7 items-center gap-2 rounded-md px-1.5 hover:bg-sunken ${className}`}
      >
        <ChevronRight size={12} aria-hidden className={`shrink-0 text-muted ${isOpen ? 'rotate-90' : ''}`} />
        {summary}
      </summary>
      {isOpen && <div className="flex flex-col gap-2 pt-1 pb-2 pl-6.5">{children}</div>}
    </details>
  )
}
