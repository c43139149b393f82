import { useRef, useState } from 'react'
import type { Channel } from '../shared/contract.ts'
import { messageOf } from '../shared/text.ts'
import { type Arguments, request } from './bridge.ts'
import { showProblem } from './ui/toast-store.ts'

/** Makes a request whose answer is not needed. A failure is shown as a toast. */
export function act<C extends Channel>(channel: C, ...input: Arguments<C>): void {
  request(channel, ...input).catch(showProblem)
}

export interface Task {
  run: (work: () => unknown) => void
  /** Forgets the last run, whose outcome no longer fits what is on screen. */
  reset: () => void
  isBusy: boolean
  error?: string
}

/** For work whose wait and failure are shown in place. */
export function useTask(): Task {
  const [state, setState] = useState<Pick<Task, 'isBusy' | 'error'>>({ isBusy: false })
  const latest = useRef(0)
  function run(work: () => unknown): void {
    const own = ++latest.current
    const end = (error?: string): void => {
      if (own === latest.current) setState({ isBusy: false, error })
    }
    setState({ isBusy: true })
    Promise.try(work).then(
      () => end(),
      (error: unknown) => end(messageOf(error)),
    )
  }
  function reset(): void {
    latest.current++
    setState({ isBusy: false })
  }
  return { ...state, run, reset }
}
