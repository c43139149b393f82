// What Linux says of an app's processes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sum } from './samples.ts'

/** A process or a thread may end at any moment. */
function unlessGone(work, otherwise) {
  try {
    return work()
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return otherwise
    throw error
  }
}

const read = (pid, file) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '')
const threadsOf = (pid) => unlessGone(() => readdirSync(`/proc/${pid}/task`), [])
const childrenOf = (pid) => threadsOf(pid).flatMap((id) => read(pid, `task/${id}/children`).match(/\d+/g) ?? [])
const mebibytes = (text, field) => Number(new RegExp(`^${field}:\\s+(\\d+) kB`, 'm').exec(text)?.[1] ?? 0) / 1024

/** The process and all below it, servers included. */
export const family = (pid) => [pid, ...childrenOf(pid).flatMap(family)]

/** The main process and Chromium's helpers, without the servers. */
const own = (pid) => family(pid).filter((member) => member === pid || read(member, 'cmdline').includes('--type='))

/** In MiB. PSS counts a shared page in parts, so no other Electron should run meanwhile. */
export const memoryOf = (pid) => sum(own(pid).map((member) => mebibytes(read(member, 'smaps_rollup'), 'Pss')))

/** Gives a way to read, in MiB, how far the processes' peaks have risen above their size now. */
export function watchPeakMemory(pid) {
  const total = (field) => sum(own(pid).map((member) => mebibytes(read(member, 'status'), field)))
  for (const member of own(pid)) writeFileSync(`/proc/${member}/clear_refs`, '5')
  const before = total('VmHWM')
  return () => total('VmHWM') - before
}

/** Gives a way to read the processor time used from now on, in ms. It goes by threads, which count in nanoseconds. */
export function watchProcessorTime(pid) {
  const times = () =>
    own(pid).flatMap((member) =>
      threadsOf(member).map((id) => [id, Number(read(member, `task/${id}/schedstat`).split(' ')[0]) / 1e6]),
    )
  const before = new Map(times())
  return () => sum(times().map(([id, time]) => Math.max(0, time - (before.get(id) ?? 0))))
}

/** As a percentage of one core. */
export async function processorShare(pid, overMs) {
  const used = watchProcessorTime(pid)
  const start = performance.now()
  await sleep(overMs)
  return (100 * used()) / (performance.now() - start)
}

/** Waits until what came before, such as a launch, no longer keeps the app busy. */
export async function settle(pid) {
  for (let tries = 0; tries < 30; tries++) if ((await processorShare(pid, 150)) < 10) return
}
