// More starts than the processors can serve only slow each other down, and the window with them. Held back, the
// first are ready much sooner, and even the last a little.
import { availableParallelism, cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { untilAborted } from '../../shared/abort.ts'
import { ownTurn } from '../own-turn.ts'

/** One more than the processors, since each start also waits for the disk and for its answers. */
const AT_ONCE = availableParallelism() + 1
const LOOK_EVERY_MS = 10
/** The processors may be busy with something else. */
const LONGEST_WAIT_MS = 250

const idleTime = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0)

export type StartQueue = <T>(start: () => Promise<T>, signal: AbortSignal) => Promise<T>

export function createStartQueue(): StartQueue {
  const starting = new Set<Promise<void>>()
  let last = Promise.resolve()

  /** A server that waits for the network, or hangs, leaves a processor idle, and so holds no other back. */
  async function waitForRoom(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS
    while (starting.size >= AT_ONCE && !signal.aborted && performance.now() < deadline) {
      const before = idleTime()
      await Promise.race([...starting, sleep(LOOK_EVERY_MS)])
      if (idleTime() > before) return
    }
  }

  return async (start, signal) => {
    const { promise: over, resolve: end } = Promise.withResolvers<void>()
    last = last.then(async () => {
      await waitForRoom(signal)
      await ownTurn()
      starting.add(over)
      void over.then(() => starting.delete(over))
    })
    return untilAborted(last, signal).then(start).finally(end)
  }
}
