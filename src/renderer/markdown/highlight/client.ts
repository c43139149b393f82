import type { Job, Run } from './protocol.ts'

/** Compiled grammars take tens of megabytes, which only ending the worker gives back. */
const IDLE_MS = 3000
/** A grammar's patterns can backtrack without end on odd code. */
const JOB_LIMIT_MS = 10_000

let worker: Worker | undefined
let idleTimer: ReturnType<typeof setTimeout> | undefined
let queue: Promise<unknown> = Promise.resolve()

/**
 * Colours code in a worker, one job at a time. `nextJob` is asked when its turn comes, so that it can give the newest
 * code, or nothing if that has left the view. Code that cannot be coloured comes back as one plain run.
 */
export function highlight(nextJob: () => Job | undefined): Promise<Highlighted | undefined> {
  const result = queue.then(async () => {
    const job = nextJob()
    return job && { ...job, runs: await run(job) }
  })
  queue = result
  return result
}

export interface Highlighted extends Job {
  runs: Run[]
}

async function run(job: Job): Promise<Run[]> {
  clearTimeout(idleTimer)
  const { promise, resolve, reject } = Promise.withResolvers<Run[]>()
  const limit = setTimeout(reject, JOB_LIMIT_MS)
  try {
    worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    worker.onmessage = ({ data }: MessageEvent<Run[]>) => resolve(data)
    worker.onerror = reject
    worker.postMessage(job)
    return await promise
  } catch {
    endWorker()
    return [{ text: job.code }]
  } finally {
    clearTimeout(limit)
    idleTimer = setTimeout(endWorker, IDLE_MS)
  }
}

function endWorker(): void {
  worker?.terminate()
  worker = undefined
}
