import { useEffect, useEffectEvent } from 'react'

const isMac = navigator.userAgent.includes('Mac OS')

export function formatKeys(keys: string): string {
  return isMac ? keys.replace('Mod', '⌘').replace('Shift', '⇧').replaceAll('+', '') : keys.replace('Mod', 'Ctrl')
}

function nameOf(event: KeyboardEvent): string | undefined {
  if (!(isMac ? event.metaKey : event.ctrlKey) || event.altKey) return undefined
  // On a layout with another script, the key's place stands in for its letter.
  const key = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() : event.code.replace('Key', '')
  return `Mod+${event.shiftKey && /[A-Z]/.test(key) ? 'Shift+' : ''}${key}`
}

/** The Enter that ends an input method's composition has the key code 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229

export const isModalOpen = (): boolean => document.querySelector(':modal') !== null

/** Shortcuts such as `Mod+K`. They rest while a modal dialog is open, and a held key acts once. */
export function useKeys(actions: Record<string, (() => void) | false | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[nameOf(event) ?? '']
    if (!action || isComposing(event) || isModalOpen()) return
    event.preventDefault()
    if (!event.repeat) action()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [])
}
