import { request } from '../bridge.ts'

const BEAT_MS = 1000
/** Beats are counted, not time, so that a computer that slept does not take its apps for hung. */
const PATIENCE = 10

/** Reports an app that does not start, or stops answering. Gives the way to stop watching. */
export function watchApp(id: string, isReady: () => boolean, onFailure: (cause: string) => void): () => void {
  let missed = 0
  let isWaiting = false
  const timer = setInterval(() => {
    if (++missed > PATIENCE) return onFailure(isReady() ? 'It stopped answering.' : 'It did not start in time.')
    if (!isReady() || isWaiting) return
    isWaiting = true
    request('apps.ping', { id })
      .then(
        () => (missed = 0),
        () => onFailure('It crashed, or tried to leave its page.'),
      )
      .finally(() => (isWaiting = false))
  }, BEAT_MS)
  return () => clearInterval(timer)
}
