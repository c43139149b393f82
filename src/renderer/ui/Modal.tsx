import { X } from 'lucide-react'
import { type ReactNode, useLayoutEffect, useRef } from 'react'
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
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    element?.querySelector<HTMLElement>('input:not([hidden]), textarea, select')?.focus()
    // Closing it before it goes gives the focus back to where it was.
    return () => element?.close()
  }, [])

  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onCancel={(event) => event.target === event.currentTarget && onClose()}
      className="mx-auto mt-[8vh] w-160 rounded-lg border bg-raised text-ink shadow-float backdrop:bg-scrim"
    >
      <form
        className="flex max-h-[84vh] flex-col"
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          onSubmit?.()
        }}
      >
        <div className="flex shrink-0 items-center gap-2 border-b py-2 pr-2 pl-4">
          <h2 className="flex-1 truncate text-base font-semibold">{title}</h2>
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
