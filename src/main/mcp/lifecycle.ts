// Keeps at most one connection to a server: starts it on demand, and again after a crash.
import { messageOf } from '../../shared/text.ts'
import type { Connection } from './connection.ts'
import { type Ending, SignInNeeded } from './link.ts'

const RESTART_PAUSES_MS = [250, 500, 1000, 2000, 4000]
/** A server that ran this long was not in a crash loop. */
const STEADY_MS = 60_000

export type Life =
  | { state: 'idle' }
  | { state: 'starting'; ready: Promise<Connection>; abort: AbortController }
  | { state: 'running'; connection: Connection; since: number }
  | { state: 'restarting'; error: string; timer: NodeJS.Timeout }
  /** After `gaveUp`, only the user starts it again. Otherwise its next use does. */
  | { state: 'failed' | 'signed-out'; error: string; gaveUp: boolean }

export interface Lifecycle {
  life(): Life
  connection(): Promise<Connection>
  /** Lets a connection finish its calls and close. The next use opens another. */
  retire(connection: Connection): void
  /** Settles when nothing of the server is left running. */
  stop(): Promise<void>
}

/** Nothing starts before `earlier` has settled. */
export function createLifecycle(
  open: (signal: AbortSignal) => Promise<Connection>,
  onChange: (life: Life) => void,
  earlier: Promise<unknown>,
): Lifecycle {
  let life: Life = { state: 'idle' }
  let crashes = 0
  /** A remote server that stays away is tried again at its next use, since the network may be back by then. */
  let isLocal = true
  /** The next process waits for the last one to be gone. */
  let closing = earlier
  const retiring = new Set<Connection>()

  function enter(next: Life): void {
    if (life.state === 'restarting') clearTimeout(life.timer)
    life = next
    onChange(life)
  }

  function retire(connection: Connection): void {
    if (life.state !== 'running' || life.connection !== connection) return
    enter({ state: 'idle' })
    retiring.add(connection)
    void connection
      .idle()
      .then(() => connection.close())
      .finally(() => retiring.delete(connection))
  }

  function crashed({ cause, restart }: Ending): void {
    const pause = restart ? RESTART_PAUSES_MS[crashes++] : undefined
    if (pause === undefined) {
      const error = restart ? `It failed ${crashes} times in a row, so it is no longer restarted. ${cause}` : cause
      crashes = 0
      return enter({ state: 'failed', error, gaveUp: isLocal })
    }
    enter({ state: 'restarting', error: cause, timer: setTimeout(() => void start().catch(() => {}), pause) })
  }

  function watch(connection: Connection, ending: Ending): void {
    if (life.state !== 'running' || life.connection !== connection) return
    if (Date.now() - life.since > STEADY_MS) crashes = 0
    retire(connection)
    crashed(ending)
  }

  function start(): Promise<Connection> {
    const abort = new AbortController()
    const ready = closing
      .then(() => open(abort.signal))
      .then(async (connection) => {
        if (abort.signal.aborted) await connection.close()
        abort.signal.throwIfAborted()
        isLocal = connection.launch.kind === 'local'
        enter({ state: 'running', connection, since: Date.now() })
        void connection.ended.then((ending) => watch(connection, ending))
        return connection
      })
    ready.catch((error: unknown) => {
      if (abort.signal.aborted) return
      if (error instanceof SignInNeeded) enter({ state: 'signed-out', error: error.message, gaveUp: false })
      else if (crashes > 0) crashed({ cause: messageOf(error), restart: true })
      else enter({ state: 'failed', error: messageOf(error), gaveUp: false })
    })
    enter({ state: 'starting', ready, abort })
    return ready
  }

  return {
    life: () => life,
    connection() {
      if (life.state === 'running') return Promise.resolve(life.connection)
      if (life.state === 'starting') return life.ready
      return life.state === 'failed' && life.gaveUp ? Promise.reject(new Error(life.error)) : start()
    },
    retire,
    async stop() {
      const before = life
      crashes = 0
      enter({ state: 'idle' })
      if (before.state === 'starting') before.abort.abort(new Error('It was stopped.'))
      const open = [...retiring, ...(before.state === 'running' ? [before.connection] : [])]
      const starting = before.state === 'starting' ? before.ready : undefined
      closing = Promise.allSettled([closing, starting, ...open.map((connection) => connection.close())]).then(() => {})
      await closing
    },
  }
}
