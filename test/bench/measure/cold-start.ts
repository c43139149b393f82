// Launches a program and types into its message box, over a bare DevTools pipe. Playwright would hold the start back,
// add to the memory, and need the inspector, which a packaged app does not have.
import { spawn } from 'node:child_process'
import { EventEmitter, on, once } from 'node:events'
import { FLAGS, windowVariables } from '../../support/electron.ts'
import { installProbe } from './probe.ts'
import { inTime, stop } from './waiting.ts'

function devTools(child) {
  const [, , , commands, answers] = child.stdio
  const messages = new EventEmitter()
  let [rest, lastId] = ['', 0]
  // A program that has ended is reported by its exit.
  for (const pipe of [commands, answers]) pipe.on('error', () => {})
  answers.setEncoding('utf8').on('data', (chunk) => {
    const texts = (rest + chunk).split('\0')
    rest = texts.pop()
    for (const message of texts.map((text) => JSON.parse(text))) messages.emit(message.id ?? message.method, message)
  })
  async function send(method, params, sessionId?) {
    commands.write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`)
    const [{ result }] = await once(messages, lastId)
    return result
  }
  return { messages, send }
}

async function typeOneKey({ messages, send }) {
  const targets = on(messages, 'Target.targetCreated')
  void send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] })
  const [{ params }] = (await targets.next()).value
  const { sessionId } = await send('Target.attachToTarget', { targetId: params.targetInfo.targetId, flatten: true })
  const evaluate = async (expression) =>
    (await send('Runtime.evaluate', { expression, awaitPromise: true }, sessionId))?.result.value

  // The first try may land in the empty document that comes before the page, and end with it.
  while (!(await evaluate(`(${installProbe.toString()})(), probe.shown({ selector: '[aria-label="Message"]' })`)));
  do await send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'x', text: 'x' }, sessionId)
  while (!(await evaluate('probe.painted().then(() => probe.keyDelays.length)')))
  const typedAt = performance.now()
  await send('Target.detachFromTarget', { sessionId })
  return typedAt
}

/** `launchMs` lasts from the spawn until a typed letter is drawn in the message box. */
export async function coldStart([executable, ...args], folder, api) {
  const start = performance.now()
  const child = spawn(executable, [...args, `--user-data-dir=${folder.data}`, '--remote-debugging-pipe', ...FLAGS], {
    cwd: folder.home,
    env: windowVariables(folder, api),
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  })
  const ended = once(child, 'exit').then(([code]) => Promise.reject(new Error(`${executable} ended with ${code}.`)))
  try {
    const typedAt = await inTime('the message box', Promise.race([typeOneKey(devTools(child)), ended]))
    return { pid: child.pid, launchMs: typedAt - start, [Symbol.asyncDispose]: () => stop(child) }
  } catch (error) {
    await stop(child)
    throw error
  }
}
