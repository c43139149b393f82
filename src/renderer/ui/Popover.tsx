import { Ellipsis, type LucideIcon } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { IconButton } from './Button.tsx'

interface PopoverProps {
  trigger: (props: { popoverTarget: string }) => ReactNode
  side?: 'top' | 'bottom'
  className?: string
  children: ReactNode
}

/** The browser places it, and closes it on Escape or a click outside. Its content exists only while it is open. */
export function Popover({ trigger, side = 'bottom', className = '', children }: PopoverProps): ReactNode {
  const id = useId()
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      {trigger({ popoverTarget: id })}
      <div
        id={id}
        popover="auto"
        onBeforeToggle={(event) => setOpen(event.newState === 'open')}
        style={{ positionArea: `${side} span-left`, positionTryFallbacks: 'flip-block, flip-inline' }}
        className={`inset-auto my-1 max-h-[70vh] overflow-auto rounded-lg border bg-raised font-normal text-ink shadow-float ${className}`}
      >
        {isOpen && children}
      </div>
    </>
  )
}

export interface MenuItem {
  label: string
  icon: LucideIcon
  run: () => void
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  event.preventDefault()
  const items = [...event.currentTarget.querySelectorAll('button')]
  items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus()
}

const focusFirst = (menu: HTMLElement | null): void =>
  void requestAnimationFrame(() => menu?.querySelector('button')?.focus())

export function Menu({ label, items, className }: { label: string; items: MenuItem[]; className?: string }): ReactNode {
  return (
    <Popover
      trigger={(props) => (
        <IconButton icon={Ellipsis} label={label} aria-haspopup="menu" className={className} {...props} />
      )}
    >
      <div ref={focusFirst} role="menu" aria-label={label} onKeyDown={moveFocus} className="flex min-w-44 flex-col p-1">
        {items.map(({ label: name, icon: Icon, run }) => (
          <button
            key={name}
            type="button"
            role="menuitem"
            onClick={(event) => {
              event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover()
              run()
            }}
            className="flex h-7.5 items-center gap-2 rounded-md px-2 whitespace-nowrap hover:bg-hover"
          >
            <Icon size={14} aria-hidden className="text-muted" />
            {name}
          </button>
        ))}
      </div>
    </Popover>
  )
}
