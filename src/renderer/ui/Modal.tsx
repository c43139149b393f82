import { X } from 'lucide-react'
import { type ReactNode, type SyntheticEvent, useLayoutEffect, useRef, useState } from 'react'
import { Failure } from './Banner.tsx'
import { IconButton } from './Button.tsx'

interface ModalProps {
  title: string
  onClose: () => void
  /** The buttons at the foot. One of type `submit` calls `onSubmit`. */
  actions?: ReactNode
  onSubmit?: () => void
  error?: string
  children: ReactNode
}

export function Modal({ title, onClose, actions, onSubmit, error, children }: ModalProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const [input, setInput] = useState<'none' | 'entered' | 'warned'>('none')
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    element?.querySelector<HTMLElement>('input:not([hidden]), textarea, select')?.focus()
    // Closing it before it goes gives the focus back to where it was.
    return () => element?.close()
  }, [])

  function onEscape(event: SyntheticEvent): void {
    // A file picker that is dismissed sends the same event.
    if (event.target !== event.currentTarget) return
    if (input !== 'entered' || !event.cancelable) return onClose()
    event.preventDefault()
    setInput('warned')
  }

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={onEscape}
      className="mx-auto mt-[8vh] w-160 rounded-lg border bg-raised text-ink shadow-float backdrop:bg-scrim"
    >
      <form
        className="flex max-h-[84vh] flex-col"
        onChange={() => onSubmit && setInput('entered')}
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          onSubmit?.()
        }}
      >
        <div className="flex shrink-0 items-center gap-2 border-b py-2 pr-2 pl-4">
          <h2 title={title} className="line-clamp-2 min-w-0 flex-1 text-base font-semibold wrap-anywhere">
            {title}
          </h2>
          <p aria-live="polite" className="text-xs text-attention">
            {input === 'warned' && 'Press Escape again to discard what you entered.'}
          </p>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        <div tabIndex={0} className="flex min-h-0 flex-col gap-4 overflow-auto p-4 *:shrink-0">
          {children}
        </div>
        {(actions ?? error) && (
          <div className="flex shrink-0 flex-col gap-3 border-t px-4 py-3">
            {error && (
              <div tabIndex={0} className="max-h-40 overflow-auto">
                <Failure error={error} />
              </div>
            )}
            <div className="flex items-center justify-end gap-2">{actions}</div>
          </div>
        )}
      </form>
    </dialog>
  )
}
