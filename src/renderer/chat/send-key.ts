import type { KeyboardEvent } from 'react'

export function sendOnEnter(event: KeyboardEvent, send: () => void): void {
  if (event.key !== 'Enter' || event.shiftKey) return
  event.preventDefault()
  // A held Enter was pressed on something else, which has since passed the focus here.
  if (!event.repeat) send()
}
