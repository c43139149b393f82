import { type ChildProcess, spawn } from 'node:child_process'

/** Remembers the last line that it read, and when its input ends, kills the process groups on it. */
const SCRIPT = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done'

const groups = new Set<number>()
let watchdog: ChildProcess | undefined

function report(): void {
  watchdog ??= spawn('/bin/sh', ['-c', SCRIPT], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] })
  const ignore = (): void => {}
  if (watchdog.listenerCount('error') === 0) watchdog.on('error', ignore).stdin?.on('error', ignore)
  watchdog.stdin?.write(`${[...groups].join(' ')}\n`)
  if (groups.size > 0) return
  watchdog.stdin?.end()
  watchdog = undefined
}

/**
 * Has a process group ended if the app dies without doing so, as after `kill -9`. Gives the way to release it.
 * On Windows, Node's job object does this for the app's own children.
 */
export function guardProcessGroup(pid: number | undefined): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {}
  groups.add(pid)
  report()
  return () => groups.delete(pid) && report()
}
