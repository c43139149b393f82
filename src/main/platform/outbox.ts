import type { Publish, Update } from '../../shared/updates.ts'

/** Streams and logs can wait two frames. Anything else goes as soon as the work in hand is done. */
const STREAM_MS = 33
const PROMPT_MS = 8

export interface Outbox {
  publish: Publish
  flush(): void
}

/** Gathers updates, so that a burst of them costs the window one redraw. */
export function createOutbox(send: (updates: Update[]) => void): Outbox {
  let updates: Update[] = []
  let timer: { handle: NodeJS.Timeout; due: number } | undefined

  function flush(): void {
    clearTimeout(timer?.handle)
    timer = undefined
    if (updates.length > 0) send(updates)
    updates = []
  }

  function add(update: Update): void {
    const last = updates.at(-1)
    if (update.type === 'delta' && last?.type === 'delta' && last.delta.index === update.delta.index) {
      last.delta = { ...last.delta, text: last.delta.text + update.delta.text }
      return
    }
    const replaces = (earlier: Update): boolean =>
      (update.type === 'changed' && earlier.type === 'changed' && earlier.topic === update.topic) ||
      (update.type === 'progress' && earlier.type === 'progress' && earlier.callId === update.callId)
    if (update.type === 'changed' || update.type === 'progress')
      updates = updates.filter((earlier) => !replaces(earlier))
    updates.push(update)
  }

  return {
    flush,
    publish(update) {
      add(update)
      const canWait = ['delta', 'progress', 'changed'].includes(update.type)
      const delay = update.type === 'pending' ? 0 : canWait ? STREAM_MS : PROMPT_MS
      const due = performance.now() + delay
      if (timer && timer.due <= due) return
      clearTimeout(timer?.handle)
      timer = { handle: setTimeout(flush, delay), due }
    },
  }
}
