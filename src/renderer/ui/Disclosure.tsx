import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface DisclosureProps {
  summary: ReactNode
  /** Opens it from outside, as a search that lands in it does. */
  forceOpen?: boolean
  className?: string
  children: ReactNode
}

/** Its content exists only while it is open. */
export function Disclosure({ summary, forceOpen = false, className = '', children }: DisclosureProps): ReactNode {
  const [wasOpened, setOpened] = useState(false)
  const isOpen = wasOpened || forceOpen
  return (
    <details
      open={isOpen}
      onToggle={(event) => event.target === event.currentTarget && setOpened(event.newState === 'open')}
      className="min-w-0"
    >
      <summary className={`flex min-h-7 items-center gap-2 rounded-md px-1.5 hover:bg-sunken ${className}`}>
        <ChevronRight size={12} aria-hidden className={`shrink-0 text-muted ${isOpen ? 'rotate-90' : ''}`} />
        {summary}
      </summary>
      {isOpen && <div className="flex flex-col gap-2 pt-1 pb-2 pl-6.5">{children}</div>}
    </details>
  )
}
