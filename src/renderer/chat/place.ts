// Where the user had scrolled to in each chat, for as long as the app runs.
import { type RefObject, useEffectEvent, useLayoutEffect, useState } from 'react'
import { useApp } from '../state.ts'
import type { Following } from '../ui/follow.ts'
import { showProblem } from '../ui/toast-store.ts'
import { loadEarlier } from './history.ts'

/** The first row in view. A distance from the top would not do, since the rows above it are drawn only when near. */
interface Place {
  rowKey: string
  top: number
}

const places = new Map<string, Place | undefined>()

const topOf = (row: Element, scroller: Element): number =>
  row.getBoundingClientRect().top - scroller.getBoundingClientRect().top

function placeIn(scroller: Element): Place | undefined {
  const rows = [...scroller.querySelectorAll<HTMLElement>('[data-row]')]
  const row = rows.find((each) => topOf(each, scroller) + each.offsetHeight > 0)
  return row && { rowKey: row.dataset.row!, top: topOf(row, scroller) }
}

/** Returns to the chat's place, unless it was opened at a search hit. Gives the row that must be drawn for that. */
export function usePlace(
  scroller: RefObject<HTMLElement | null>,
  chatId: string,
  { isFarUp, release }: Following,
): string | undefined {
  const [place] = useState(() => (useApp.getState().focus ? undefined : places.get(chatId)))
  const isLoaded = useApp(({ transcript }) => place && transcript.rows.some(({ key }) => key === place.rowKey))

  useLayoutEffect(() => {
    if (!place || places.get(chatId) !== place) return
    const element = scroller.current!
    const row = element.querySelector(`[data-row="${place.rowKey}"]`)
    if (!row) return void loadEarlier(true).catch(showProblem)
    places.delete(chatId)
    release()
    element.scrollBy(0, topOf(row, element) - place.top)
  }, [scroller, chatId, place, isLoaded, release])

  const remember = useEffectEvent((element: Element) => places.set(chatId, isFarUp ? placeIn(element) : undefined))
  useLayoutEffect(() => {
    const element = scroller.current!
    return () => void remember(element)
  }, [scroller])

  return place?.rowKey
}
