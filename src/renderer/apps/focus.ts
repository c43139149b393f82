import { type RefObject, useEffect, useEffectEvent, useLayoutEffect } from 'react'
import type { Place } from './AppCard.tsx'

/** Keeps the keyboard out of whatever an app covers: the focus comes to the card, or the app makes way. */
export function useFocusInView(card: RefObject<HTMLElement | null>, place: Place, makeWay: () => void): void {
  const onFocus = useEffectEvent(({ target }: FocusEvent) => {
    const element = target as Element
    if (card.current?.contains(element) || element.closest('dialog')) return
    if (place === 'window' || (place === 'conversation' && element.closest('[role=log]'))) makeWay()
  })
  useEffect(() => {
    const listener = (event: FocusEvent): void => onFocus(event)
    addEventListener('focusin', listener)
    return () => removeEventListener('focusin', listener)
  }, [])
  useLayoutEffect(() => {
    if (place === 'window' && !card.current?.contains(document.activeElement)) card.current?.focus()
  }, [card, place])
}
