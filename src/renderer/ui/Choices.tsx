// A list that is steered from a text box: the palette, and the `/` and `@` suggestions.
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { isComposing } from './keys.ts'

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

/** Without `isFirstMeant`, Enter chooses nothing until an arrow key has, and stays the text box's own. */
export function useChoices(id: string, label: string, choices: Choice[], isFirstMeant = true): Steering {
  const [activeKey, setActiveKey] = useState<string>()
  const steered = choices.findIndex(({ key }) => key === activeKey)
  const active = steered === -1 && isFirstMeant ? 0 : steered

  function onKeyDown(event: KeyboardEvent): boolean {
    if (choices.length === 0 || isComposing(event.nativeEvent) || event.shiftKey) return false
    if (event.key === 'ArrowDown') setActiveKey(choices[(active + 1) % choices.length]?.key)
    else if (event.key === 'ArrowUp') setActiveKey(choices.at(Math.max(active, 0) - 1)?.key)
    else if (event.key === 'Enter' && choices[active]) {
      setActiveKey(undefined)
      choices[active].choose()
    } else return false
    event.preventDefault()
    return true
  }

  const list = choices.length > 0 && (
    <div
      id={id}
      role="listbox"
      aria-label={label}
      tabIndex={0}
      className="max-h-[min(--spacing(72),55vh)] overflow-auto"
    >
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
    inputProps: list
      ? { 'aria-controls': id, 'aria-activedescendant': active === -1 ? undefined : `${id}-${active}` }
      : {},
  }
}
