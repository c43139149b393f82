// The frame of everything that waits for the user. It is docked, not modal, and never takes the focus by itself.
import { Maximize2, Minimize2 } from 'lucide-react'
import { createContext, type ReactNode, use, useEffect, useRef, useState } from 'react'
import { APPROVAL_KEYS } from '../../shared/commands.ts'
import { Failure } from '../ui/Banner.tsx'
import { IconButton } from '../ui/Button.tsx'
import { Exact, ExactBlock } from '../ui/Exact.tsx'
import { useKeys } from '../ui/keys.ts'

const ARMED_AFTER_MS = 250

/** False for a moment at first, so that a click or a key meant for something else cannot answer. */
export function useArmed(): boolean {
  const [isArmed, setArmed] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS)
    return () => clearTimeout(timer)
  }, [])
  return isArmed
}

/** Whether the panel fills the window. The dock keeps this, since each view of a request is a panel of its own. */
export const Filling = createContext<[isFull: boolean, setFull: (isFull: boolean) => void]>([false, () => {}])

interface PanelProps {
  title: string
  aside?: ReactNode
  footer: ReactNode
  error?: string
  children: ReactNode
}

export function Panel({ title, aside, footer, error, children }: PanelProps): ReactNode {
  const [isFull, setFull] = use(Filling)
  const [hasMore, setHasMore] = useState(false)
  const [isTitleCut, setTitleCut] = useState(false)
  const heading = useRef<HTMLHeadingElement>(null)
  const body = useRef<HTMLDivElement>(null)
  const end = useRef<HTMLDivElement>(null)
  useKeys({ [APPROVAL_KEYS.focus.keys]: () => body.current?.focus() })
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setHasMore(!entries.at(-1)?.isIntersecting), {
      root: body.current,
    })
    if (end.current) observer.observe(end.current)
    return () => observer.disconnect()
  }, [])
  useEffect(() => {
    const observer = new ResizeObserver((entries) =>
      setTitleCut(entries.some(({ target }) => target.scrollHeight > target.clientHeight)),
    )
    if (heading.current) observer.observe(heading.current)
    return () => observer.disconnect()
  }, [])

  return (
    <div
      role="dialog"
      aria-label={title}
      onKeyDown={(event) => event.key === 'Escape' && setFull(false)}
      className={`flex min-h-0 flex-col rounded-lg border border-line-strong bg-raised shadow-float ${isFull ? 'fixed inset-2 z-20' : 'max-h-[62vh]'}`}
    >
      <div className="flex shrink-0 items-center gap-2 pt-2 pr-1.5 pb-1 pl-3">
        <h2 ref={heading} className="line-clamp-2 min-w-0 flex-1 text-base font-semibold wrap-anywhere">
          <Exact text={title} />
        </h2>
        {aside}
        <IconButton
          icon={isFull ? Minimize2 : Maximize2}
          label={isFull ? 'Shrink' : 'Fill the window'}
          onClick={() => setFull(!isFull)}
        />
      </div>
      <div className="relative flex min-h-10 flex-1 flex-col">
        <div ref={body} tabIndex={0} className="min-h-0 flex-1 overflow-auto px-3 pb-3">
          <div className="flex flex-col gap-2.5">
            {isTitleCut && <ExactBlock text={title} className="rounded-md bg-sunken px-2 py-1" />}
            {children}
          </div>
          <div ref={end} />
        </div>
        {hasMore && (
          <p className="pointer-events-none absolute right-4 -bottom-2 rounded-sm bg-attention-soft px-1.5 text-xs text-attention">
            Scroll to see the rest
          </p>
        )}
      </div>
      <div className="flex shrink-0 flex-col gap-2 border-t px-3 py-2.5">
        <Failure error={error} />
        {footer}
      </div>
    </div>
  )
}

export function Buttons({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap items-center justify-end gap-2">{children}</div>
}
