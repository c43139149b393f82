import { setTimeout as sleep } from 'node:timers/promises'

export const PATIENCE_MS = 120_000

/** So that what hangs ends as a row that was not measured. */
export function inTime(what, promise) {
  const late = Promise.withResolvers()
  const timer = setTimeout(() => late.reject(new Error(`Gave up waiting for ${what}.`)), PATIENCE_MS)
  return Promise.race([promise, late.promise]).finally(() => clearTimeout(timer))
}

/** Polls, so it is for setting up and never for timing. */
export async function until(what, condition) {
  const deadline = performance.now() + PATIENCE_MS
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`)
    await sleep(50)
  }
}

/** Asks a process that we started to end, and insists if it does not. */
export async function stop(child) {
  if (child.exitCode !== null || child.signalCode !== null) return
  const exited = new Promise((resolve) => child.once('exit', resolve))
  child.kill('SIGTERM')
  await inTime('a process to quit', exited).finally(() => child.kill('SIGKILL'))
}
