// How long the main process goes without turning its event loop.
import { setTimeout as sleep } from 'node:timers/promises'

/** The monitor sees a block only between two of its ticks. */
const TICKS_MS = 20

export async function startMonitor({ app }) {
  await app.evaluate(() => {
    globalThis.loopDelay = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 })
    globalThis.loopDelay.enable()
  })
  await sleep(TICKS_MS)
}

/** Gives the action's own figure, and the longest block during it and what it set going. */
export async function withLongestBlock(window, action) {
  await window.settle()
  await startMonitor(window)
  const ms = await action()
  await sleep(10 * TICKS_MS)
  const blockMs = await window.app.evaluate(() => {
    globalThis.loopDelay.disable()
    return globalThis.loopDelay.max / 1e6
  })
  return { ms, blockMs }
}
