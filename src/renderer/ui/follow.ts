import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react'

const NEAR_END_PX = 4
const FAR_UP_PX = 200

export interface Following {
  isFarUp: boolean
  follow: () => void
  release: () => void
}

/** Keeps a scroller at its end as its one child grows, until the user scrolls up or opens something in it. */
export function useFollowing(scroller: RefObject<HTMLElement | null>): Following {
  const state = useRef({ isFollowing: true, top: 0 })
  const [isFarUp, setFarUp] = useState(false)

  const release = useCallback(() => void (state.current.isFollowing = false), [])
  const follow = useCallback(() => {
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
    state.current = { isFollowing: true, top: scroller.current?.scrollTop ?? 0 }
  }, [scroller])

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element?.firstElementChild) return undefined

    const update = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = element
      const below = scrollHeight - scrollTop - clientHeight
      const isFollowing = below < NEAR_END_PX || (state.current.isFollowing && scrollTop >= state.current.top)
      state.current = { isFollowing, top: scrollTop }
      setFarUp(!isFollowing && below > FAR_UP_PX)
    }
    const observer = new ResizeObserver(() => (state.current.isFollowing ? follow() : update()))
    for (const box of [element, element.firstElementChild]) observer.observe(box)
    const listening = new AbortController()
    element.addEventListener('scroll', update, listening)
    element.addEventListener('click', ({ target }) => (target as Element).closest('summary') && release(), listening)
    follow()
    return () => {
      observer.disconnect()
      listening.abort()
    }
  }, [scroller, follow, release])

  return { isFarUp, follow, release }
}
