import { colour } from './colour.ts'
import type { Job } from './protocol.ts'

addEventListener('message', ({ data: job }: MessageEvent<Job>) => {
  colour(job).then((runs) => postMessage(runs), reportError)
})
