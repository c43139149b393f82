import { useEffect, useEffectEvent, useRef, useState, type RefObject } from 'react'
import { highlight, type Highlighted } from './client.ts'
import type { Job } from './protocol.ts'

/** Code is coloured once it has been in view for this long, and at this pace while it grows. */
const PAUSE_MS = 200

/** Colours `job` while `element` is in view. The result may cover only the start of code that has grown since. */
export function useHighlight(element: RefObject<Element | null>, job: Job | undefined): Highlighted | undefined {
  const [result, setResult] = useState<Highlighted>()
  const inView = useRef(false)
  const usable = result && result.language === job?.language && job.code.startsWith(result.code) ? result : undefined
  const outdated = job !== undefined && usable?.code !== job.code
  const currentJob = useEffectEvent(() => (inView.current ? job : undefined))

  useEffect(() => {
    if (!outdated || !element.current) return
    let timer: ReturnType<typeof setTimeout> | undefined
    const observer = new IntersectionObserver((entries) => {
      inView.current = entries.at(-1)?.isIntersecting ?? false
      clearTimeout(timer)
      if (inView.current) timer = setTimeout(() => void update(), PAUSE_MS)
    })
    async function update(): Promise<void> {
      const highlighted = await highlight(() => currentJob())
      if (highlighted) setResult(highlighted)
    }
    observer.observe(element.current)
    return () => {
      observer.disconnect()
      clearTimeout(timer)
      inView.current = false
    }
  }, [element, outdated, result])

  return usable
}
