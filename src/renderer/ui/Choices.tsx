// A list that is steered from a text box: the palette, and the `/` and `@` suggestions.
import { type KeyboardEvent, type ReactNode, useState } from 'react'

export interface Choice {
  key: string
  label: string
  detail?: string
  choose: () => void
}

interface Steering {
  list: ReactNode
  /** Gives whether the key was used. */
  onKeyDown: (event: KeyboardEvent) => boolean
  inputProps: { 'aria-controls'?: string; 'aria-activedescendant'?: string }
}

const reveal = (option: HTMLElement | null): void => {
  option?.scrollIntoView({ block: 'nearest' })
}

export function useChoices(id: string, label: string, choices: Choice[]): Steering {
  const [activeKey, setActiveKey] = useState<string>()
  const active = Math.max(
    0,
    choices.findIndex(({ key }) => key === activeKey),
  )

  function onKeyDown(event: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (choices.length === 0 || event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return false
    event.preventDefault()
    if (step) setActiveKey(choices.at((active + step) % choices.length)?.key)
    else choices[active]?.choose()
    return true
  }

  const list = choices.length > 0 && (
    <div id={id} role="listbox" aria-label={label} tabIndex={0} className="max-h-72 overflow-auto">
      {choices.map(({ key, label: name, detail, choose }, index) => (
        <div
          key={key}
          id={`${id}-${index}`}
          ref={index === active ? reveal : undefined}
          role="option"
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={choose}
          className="flex h-7.5 cursor-default items-center justify-between gap-4 rounded-md px-2 hover:bg-sunken aria-selected:bg-hover"
        >
          <bdi className="max-w-3/4 shrink-0 truncate">{name}</bdi>
          <span className="truncate text-xs text-muted">{detail}</span>
        </div>
      ))}
    </div>
  )
  return {
    list,
    onKeyDown,
    inputProps: list ? { 'aria-controls': id, 'aria-activedescendant': `${id}-${active}` } : {},
  }
}
