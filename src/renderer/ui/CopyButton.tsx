import { Check, Copy, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { IconButton } from './Button.tsx'

const OUTCOME_SHOWN_MS = 1500

const icons = { ready: Copy, copied: Check, failed: X }
const announcements = { copied: 'Copied', failed: 'Could not copy' }

/** Pass `text` as a function where it is costly to put together. */
export function CopyButton({ text, label }: { text: string | (() => string); label: string }): ReactNode {
  const [state, setState] = useState<keyof typeof icons>('ready')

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
    <IconButton
      icon={icons[state]}
      label={label}
      onClick={copy}
      className={state === 'failed' ? 'gap-0! text-failed!' : 'gap-0!'}
    >
      {state !== 'ready' && (
        <span role="alert" className="size-0 overflow-hidden">
          {announcements[state]}
        </span>
      )}
    </IconButton>
  )
}
