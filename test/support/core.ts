// The core, driven as the window drives it: by requests, with real server processes and a real database.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createCore } from '../../src/main/core.ts'
import { foldEvents } from '../../src/shared/transcript.ts'
import { ROOT } from './scratch.ts'

function jsonFile(scratch, name) {
  const path = join(scratch.data, `${name}.json`)
  let content = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}
  return {
    get store() {
      return content
    },
    set store(next) {
      scratch.write(path, JSON.stringify(next))
      content = next
    },
  }
}

export const NO_KEYRING = { isAvailable: () => false }
const REVERSING_KEYRING = {
  isAvailable: () => true,
  seal: (text) => Buffer.from(text).reverse().toString('base64'),
  open: (sealed) => Buffer.from(sealed, 'base64').reverse().toString(),
}

export async function openCore(scratch, api?, overrides = {}) {
  const waiters = new Set<() => void>()
  const app = {
    updates: [],
    pending: [],
    events: [],
    chat: undefined,
    draft: undefined,
    rows: () => foldEvents([], app.events),
    results: () => app.events.filter(({ type }) => type === 'result'),
    notices: () => app.events.filter(({ type }) => type === 'notice'),

    async request(channel, input?) {
      const response = await core.handle(channel, input)
      if ('error' in response) throw new Error(response.error)
      return structuredClone(response.value)
    },
    /** Settles with the condition's value, at the first update that makes it true. */
    until: (condition) =>
      new Promise((resolve) => {
        const check = () => {
          const value = condition()
          if (value && waiters.delete(check)) resolve(value)
        }
        waiters.add(check)
        check()
      }),
    send: (text, attachments = []) => app.request('chat.send', { chatId: app.chat.id, draft: { text, attachments } }),
    idle: () => app.until(() => !app.chat.running),
    asked: (count = 1) => app.until(() => app.pending.length >= count && app.pending[0]),
    async answer(answer) {
      const pending = await app.asked()
      await app.request('pending.answer', { id: pending.id, answer })
      return pending
    },
    allow: (grant = 'once', args?) => app.answer({ choice: 'allow', grant, args }),
    reject: (reason = '') => app.answer({ choice: 'reject', reason }),
    /** Sends a message, and allows every call once until the turn ends. */
    async turn(text = 'Go', attachments = []) {
      await app.send(text, attachments)
      while ((await app.until(() => app.pending[0] ?? !app.chat.running)) !== true) await app.allow()
    },
    /** "Try it", allowed once if it asks. */
    async tryTool(server, tool, args = {}) {
      const result = app.request('server.try', { server, tool, args, callId: 'by-hand' })
      const asked = app.until(() => app.pending.find(({ origin }) => origin === 'try-it'))
      const first = await Promise.race([result, asked])
      if (first.kind === 'approval')
        await app.request('pending.answer', { id: first.id, answer: { choice: 'allow', grant: 'once' } })
      return result
    },
    journal: async (server, which) =>
      (await app.request('server.journal', { server, which, query: '', limit: 100_000 }))
        .map(({ text }) => text)
        .join('\n'),
    servers: async () => (await app.request('servers.list')).servers,
    server: async (name) => (await app.servers()).find((server) => server.name === name),
    async change(name, change, newName = name) {
      const { revision, config } = await app.server(name)
      await app.request('server.update', { server: name, revision, name: newName, config: { ...config, ...change } })
    },
    rule: (rule) => app.request('rules.save', { rule: { conditions: [], ...rule } }),
    record: () => app.request('record.list', { filter: {}, limit: 10_000 }),
    close: () => (closing ??= core.close()),
  }

  function publish(sent) {
    const update = structuredClone(sent)
    app.updates.push(update)
    if (update.type === 'opened')
      Object.assign(app, { chat: update.chat, events: update.history.events, draft: update.draft })
    if (update.type === 'chat') app.chat = update.chat
    if (update.type === 'event') app.events.push(update.event)
    if (update.type === 'pending' && !app.pending.some(({ id }) => id === update.pending.id))
      app.pending.push(update.pending)
    if (update.type === 'answered') app.pending = app.pending.filter(({ id }) => id !== update.id)
    queueMicrotask(() => waiters.forEach((check) => check()))
  }

  let closing
  const core = createCore({
    version: '0.0.0',
    dataFolder: scratch.data,
    home: scratch.home,
    variables: scratch.variables(api),
    envFiles: [join(scratch.data, '.env')],
    runtime: { executable: process.execPath, bundledServer: (name) => join(ROOT, `servers/${name}.ts`) },
    settingsFile: jsonFile(scratch, 'settings'),
    secretsFile: jsonFile(scratch, 'secrets'),
    stateFile: jsonFile(scratch, 'state'),
    keyring: REVERSING_KEYRING,
    fetch,
    // Decoding needs Chromium, so the window tests cover it.
    fitImage: async (image) => image,
    openBrowser: async () => {},
    chooseSavePath: async (name) => join(scratch.home, name),
    publish,
    ...overrides,
  })
  await app.request('app.start')
  core.warm()
  return app
}
