import { callKey } from '../../shared/calls.ts'
import type { Publish, Update } from '../../shared/updates.ts'

/** Two frames. Only what waits for the user goes sooner, and whatever the user has just asked for. */
const BATCH_MS = 33
/** A change of topic makes pages ask again and draw whole lists, so it can wait longer. */
const TOPIC_MS = 200

function delayOf(update: Update): number {
  if (update.type === 'changed') return update.isSettled ? 0 : TOPIC_MS
  return update.type === 'pending' ? 0 : BATCH_MS
}

export interface Outbox {
  publish: Publish
  flush(): void
}

/** Gathers updates, so that a burst of them costs the window one redraw. */
export function createOutbox(send: (updates: Update[]) => void): Outbox {
  let updates: Update[] = []
  /** By their delay. */
  const timers = new Map<number, NodeJS.Timeout>()

  function flush(): void {
    timers.forEach((timer) => clearTimeout(timer))
    timers.clear()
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
      (update.type === 'progress' && earlier.type === 'progress' && callKey(earlier) === callKey(update))
    if (update.type === 'changed' || update.type === 'progress')
      updates = updates.filter((earlier) => !replaces(earlier))
    updates.push(update)
  }

  return {
    flush,
    publish(update) {
      add(update)
      if (update.type === 'command') return flush()
      const delay = delayOf(update)
      if (!timers.has(delay)) timers.set(delay, setTimeout(flush, delay))
    },
  }
}
