import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from './Button.tsx'
import { dismissToast, useToasts } from './toast-store.ts'

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts)
  return (
    <div
      aria-live="polite"
      className="pointer-events-none absolute top-14 right-4 z-30 flex max-w-md flex-col items-end gap-2"
    >
      {toasts.map(({ id, text, isProblem, undo }) => (
        <div
          key={id}
          role={isProblem ? 'alert' : 'status'}
          className="pointer-events-auto flex items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
        >
          <p className={`max-h-40 overflow-auto wrap-anywhere whitespace-pre-wrap ${isProblem ? 'text-failed' : ''}`}>
            {text}
          </p>
          {undo && (
            <Button
              onClick={() => {
                dismissToast(id)
                undo()
              }}
            >
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
        </div>
      ))}
    </div>
  )
}
