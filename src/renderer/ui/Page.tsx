import type { KeyboardEvent, ReactNode } from 'react'

/** A new page takes the focus, so that it is announced and Tab starts in it. */
const takeFocus = (heading: HTMLElement | null): void => heading?.focus()

export function PageHeader({
  title,
  before,
  children,
}: {
  title: string
  before?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-3 pl-5">
      {before}
      <h1 ref={takeFocus} tabIndex={-1} className="min-w-0 flex-1 truncate font-semibold outline-none">
        <bdi>{title}</bdi>
      </h1>
      {children}
    </div>
  )
}

export function PageBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div tabIndex={0} className="scrolling-column min-h-0 flex-1">
      <div className="flex flex-col gap-4 py-5">{children}</div>
    </div>
  )
}

interface TabsProps<Name extends string> {
  label: string
  names: readonly Name[]
  selected: Name
  onSelect: (name: Name) => void
  children: ReactNode
}

export function Tabs<Name extends string>({ label, names, selected, onSelect, children }: TabsProps<Name>): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key]
    if (step)
      [...event.currentTarget.querySelectorAll('button')].at((names.indexOf(selected) + step) % names.length)?.focus()
  }
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown} className="flex gap-4 border-b">
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === selected}
            tabIndex={name === selected ? 0 : -1}
            onFocus={() => onSelect(name)}
            onClick={() => onSelect(name)}
            className="-mb-px h-8 min-w-6 border-b-2 border-transparent font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {name}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={selected} className="flex flex-col gap-3">
        {children}
      </div>
    </>
  )
}
