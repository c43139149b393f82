import { Check, Copy, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'

const OUTCOME_SHOWN_MS = 1500

const icons = { ready: Copy, copied: Check, failed: X }
const announcements = { copied: 'Copied', failed: 'Could not copy' }

/** Pass `text` as a function where it is costly to put together. */
export function CopyButton({ text, label }: { text: string | (() => string); label: string }): ReactNode {
  const [state, setState] = useState<keyof typeof icons>('ready')
  const Icon = icons[state]

  useEffect(() => {
    if (state === 'ready') return
    const timer = setTimeout(() => setState('ready'), OUTCOME_SHOWN_MS)
    return () => clearTimeout(timer)
  }, [state])

  function copy(): void {
    navigator.clipboard.writeText(typeof text === 'string' ? text : text()).then(
      () => setState('copied'),
      () => setState('failed'),
    )
  }

  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      onClick={copy}
      className="inline-flex size-6 shrink-0 items-center justify-center rounded-sm text-muted hover:bg-hover hover:text-ink"
    >
      <Icon size={14} aria-hidden className={state === 'failed' ? 'text-failed' : undefined} />
      {state !== 'ready' && (
        <span role="alert" className="size-0 overflow-hidden">
          {announcements[state]}
        </span>
      )}
    </button>
  )
}
