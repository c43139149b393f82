import type { KeyboardEvent } from 'react'

/** The Enter that ends a composition has the key code 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.nativeEvent.isComposing || event.keyCode === 229

export function sendOnEnter(event: KeyboardEvent, send: () => void): void {
  if (event.key !== 'Enter' || event.shiftKey) return
  event.preventDefault()
  // A held Enter was pressed on something else, which has since passed the focus here.
  if (!event.repeat) send()
}
