// The core with one remote server, named `remote`.
import { onTestFinished } from 'vitest'
import { startRemote } from '../fixtures/remote-server.ts'
import { setUp } from './setup.ts'

export const textOf = ({ parts }) => parts.map(({ text }) => text).join('\n')

export async function forThisTest(starting) {
  const server = await starting
  onTestFinished(() => server.stop())
  return server
}

/** `connect` settles when the first attempt to connect is over, however it went. */
export async function setUpRemote(kind?) {
  const remote = await forThisTest(startRemote(kind))
  const context = await setUp()

  async function connect(config = {}, overrides = {}) {
    const app = await context.open(
      { remote: { url: remote.url, ...config } },
      { openBrowser: (url) => fetch(url), ...overrides },
    )
    await app.request('offers.list', { server: 'remote' }).catch(() => {})
    let calls = 0
    return Object.assign(app, {
      remote: () => app.server('remote'),
      signIn: () => app.request('server.signIn', { server: 'remote' }),
      /** Tries a tool as the server's page does, and allows it once. Gives the wait for its result. */
      async start(tool, args = {}) {
        const callId = `call-${++calls}`
        const result = app.request('server.try', { server: 'remote', callId, tool, args })
        const asked = app.until(() => app.pending.find((pending) => pending.callId === callId))
        const { id } = await Promise.race([asked, result])
        if (id) await app.request('pending.answer', { id, answer: { choice: 'allow', grant: 'once' } })
        return { result: result.then((answer) => ({ outcome: answer.outcome, text: textOf(answer) })) }
      },
      call: async (tool, args?) => (await app.start(tool, args)).result,
    })
  }
  return { ...context, remote, connect }
}
