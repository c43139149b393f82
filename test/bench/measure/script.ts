import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { ELECTRON } from '../../support/electron.ts'
import { inTime, stop } from './waiting.ts'

/** Starts a floor that has no window, on the app's own Node. It answers each order, a line of JSON, with a line. */
export async function startScript(url, folder, api?) {
  const child = spawn(ELECTRON, [fileURLToPath(url)], {
    cwd: folder.home,
    env: { ...folder.variables(api), ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  await once(child, 'spawn')
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  return {
    async order(order) {
      child.stdin.write(`${JSON.stringify(order)}\n`)
      if ((await inTime('the floor', answers.next())).done) throw new Error('The floor ended without an answer.')
    },
    [Symbol.asyncDispose]: () => stop(child),
  }
}
