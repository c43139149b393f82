import { setTimeout as sleep } from 'node:timers/promises'
import { ModelFailure } from '../model/failure.ts'
import type { Turn } from './turn-context.ts'

const FIRST_PAUSE_MS = 1000

/** Tries again after a failure that can clear, with a countdown that Stop ends. */
export async function withRetries<T>(
  turn: Turn,
  activity: 'working' | 'summarising',
  attempt: () => Promise<T>,
  maxRetries = Infinity,
): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      turn.show({ kind: activity })
      return await attempt()
    } catch (error) {
      if (
        !(error instanceof ModelFailure) ||
        error.remedy.kind !== 'retry' ||
        retries >= Math.min(maxRetries, error.remedy.attempts)
      )
        throw error
      const pause = error.remedy.afterMs ?? FIRST_PAUSE_MS * 2 ** retries
      turn.show({ kind: 'retrying', cause: turn.mask(error.message), at: Date.now() + pause })
      await sleep(pause, undefined, { signal: turn.signal })
    }
  }
}
