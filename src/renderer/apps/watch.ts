import { messageOf } from '../../shared/text.ts'
import { request } from '../bridge.ts'

const BEAT_MS = 1000
/** Beats are counted, not time, so that a computer that slept does not take its apps for hung. */
const PATIENCE = 10

/** Reports an app that does not start, stops answering, crashes or leaves. Gives the way to stop watching. */
export function watchApp(id: string, isReady: () => boolean, onFailure: (cause: string) => void): () => void {
  let missed = 0
  const timer = setInterval(() => {
    if (++missed > PATIENCE) return onFailure(isReady() ? 'It stopped answering.' : 'It did not start in time.')
    // No beat waits for the ping before it, which is lost if the page goes at that moment.
    request('apps.ping', { id }).then(
      () => isReady() && (missed = 0),
      (error: unknown) => onFailure(messageOf(error)),
    )
  }, BEAT_MS)
  return () => clearInterval(timer)
}
