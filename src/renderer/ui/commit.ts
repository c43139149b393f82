import { type ChangeEvent, useEffect, useEffectEvent, useRef } from 'react'

type Box = HTMLInputElement | HTMLTextAreaElement

/** Props for a box that is saved when the user leaves it, also by closing what holds it, which fires no blur. */
export function useCommit(save: (text: string) => void): {
  onChange: (event: ChangeEvent<Box>) => void
  onBlur: () => void
} {
  const changed = useRef<Box>(undefined)
  function commit(): void {
    if (changed.current?.reportValidity()) save(changed.current.value)
    changed.current = undefined
  }
  const commitAtEnd = useEffectEvent(commit)
  useEffect(() => () => commitAtEnd(), [])
  return { onChange: (event) => void (changed.current = event.target), onBlur: commit }
}
