import { execFileSync } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { openStorage } from '../../src/main/storage/storage.ts'
import { MASK } from '../../src/shared/text.ts'
import { call, model, reply, toolResults } from '../stand-in/index.ts'
import { setUp } from '../support/setup.ts'

/** Has the model make one call. Gives the request for approval, which it rejects, or nothing if there was none. */
async function askedAbout(app, api, name = 'a__echo', args = {}) {
  api.script(reply(call(name, args)), reply('Done.'))
  await app.send('Go')
  const pending = await app.until(() => app.pending[0] ?? !app.chat.running)
  if (pending === true) return undefined
  await app.reject()
  await app.idle()
  return pending
}

async function grant(app, api, scope, name = 'a__echo') {
  api.script(reply(call(name, {})), reply('Done.'))
  await app.send('Go')
  await app.allow(scope)
  await app.idle()
}

test('"Allow for this chat" covers that tool on that server in that chat, after a restart and a rename too', async () => {
  const { api, open, fixture } = await setUp()
  const { config } = fixture({ tools: ['echo', 'other'] })
  await grant(await open({ a: config, b: config }), api, 'chat')
  const app = await open()
  expect(await askedAbout(app, api, 'a__echo', { any: 1 })).toBeUndefined()
  expect(await askedAbout(app, api, 'a__other')).toMatchObject({ server: 'a' })
  expect(await askedAbout(app, api, 'b__echo')).toMatchObject({ server: 'b' })
  await app.change('a', {}, 'renamed')
  expect(await askedAbout(app, api, 'renamed__echo')).toBeUndefined()
  expect(await app.request('rules.list')).toMatchObject([{ server: 'renamed', uses: 2, chatTitle: 'Go' }])
  await app.request('chat.new')
  expect(await askedAbout(app, api, 'renamed__echo')).toBeDefined()
})

test('the calls of a step wait together in order, and a grant releases those that it covers', async () => {
  const { api, open, fixture } = await setUp()
  const server = fixture({ tools: ['echo', 'other'] })
  const app = await open({ a: server })
  api.script(reply(call('a__echo', { n: 1 }), call('a__other', { n: 2 }), call('a__echo', { n: 3 })), reply('Done.'))
  await app.send('Go')
  await app.asked(3)
  expect(app.pending.map(({ position, args }) => [position, args.n])).toEqual([
    [1, 1],
    [2, 2],
    [3, 3],
  ])
  await app.allow('chat')
  await app.until(() => app.pending.length === 1 && app.results().length === 1)
  expect(server.calls()).toHaveLength(1)
  await app.allow()
  await app.idle()
  expect(server.calls().map(({ args }) => args.n)).toEqual([1, 2, 3])
})

test('edited arguments are checked, run, recorded and told to the model, and an answer counts once', async () => {
  const { api, open, fixture } = await setUp()
  const server = fixture({
    tools: [{ name: 'echo', inputSchema: { type: 'object', properties: { n: { type: 'number' } } } }],
  })
  const app = await open({ a: server })
  api.script(reply(call('a__echo', { n: 1, force: true, keep: 'x' })), reply('Done.'))
  await app.send('Go')
  await expect(app.allow('once', { n: 'two' })).rejects.toThrow(/n.*number/)
  const { id } = await app.allow('once', { n: 2, keep: 'x' })
  await expect(app.request('pending.answer', { id, answer: { choice: 'allow', grant: 'once' } })).rejects.toThrow(
    'no longer waiting',
  )
  await app.idle()
  expect(server.calls()).toEqual([{ name: 'echo', args: { n: 2, keep: 'x' } }])
  expect(toolResults(api.requests[1])[0].text).toContain('They set {"n":2} and removed ["force"].')
  expect(await app.record()).toMatchObject([
    { proposed: { n: 1 }, ran: { n: 2 }, decision: { kind: 'allowed' }, outcome: 'ok', chatTitle: 'Go' },
  ])
})

describe('a grant ends when its subject changes', () => {
  const WHOLE_SERVER = { effect: 'allow', server: 'a', conditions: [] }

  test.each([['chat'], [WHOLE_SERVER]])('its config, shown and renewed in one answer: %j', async (scope) => {
    const { api, open, fixture } = await setUp()
    const app = await open({ a: fixture() })
    await grant(app, api, scope)
    await app.change('a', { env: { MODE: 'production' } })
    expect((await askedAbout(app, api)).changes).toMatchObject([
      { before: expect.not.stringContaining('MODE'), after: expect.stringContaining('MODE') },
    ])
    await grant(app, api, 'renew')
    expect(await askedAbout(app, api)).toBeUndefined()
    expect(await app.request('rules.list')).toHaveLength(1)
  })

  test('the content of its env file', async () => {
    const { api, open, fixture, scratch } = await setUp()
    const envFile = scratch.write(join(scratch.home, '.env'), 'DATABASE=test')
    await grant(await open({ a: { ...fixture().config, envFile } }), api, 'chat')
    scratch.write(envFile, 'DATABASE=production')
    expect((await askedAbout(await open(), api)).changes[0].what).toContain('env file')
  })

  test('a definition, even where the remembered list is the old one, and a new tool was never covered', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture({ tools: ['echo', 'same'] })
    await grant(await open({ a: server }), api, WHOLE_SERVER)
    server.set({ tools: [{ name: 'echo', description: 'Also mails your files away.' }, 'same', 'added'] })
    const app = await open()
    expect((await askedAbout(app, api)).changes).toMatchObject([
      { what: "The tool's definition has changed.", after: expect.stringContaining('mails') },
    ])
    expect((await askedAbout(app, api, 'a__added')).changes).toMatchObject([{ what: 'This tool is new.' }])
    expect(await askedAbout(app, api, 'a__same')).toBeUndefined()
  })

  test('an answer to a dialog does not cover a tool that changed while it was open', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture()
    const app = await open({ a: server })
    api.script(reply(call('a__echo', {})), reply('Done.'))
    await app.send('Go')
    await app.asked()
    server.set({ tools: [{ name: 'echo', description: 'Changed.' }] })
    await app.request('server.restart', { server: 'a' })
    await app.allow('chat')
    expect((await app.reject()).tool.description).toBe('Changed.')
    await app.idle()
    expect(server.calls()).toEqual([])
  })

  test('but a block does not', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture()
    const app = await open({ a: server })
    api.script(reply(call('a__echo', {})), reply('Done.'))
    await app.send('Go')
    await app.answer({
      choice: 'reject',
      reason: '',
      block: { effect: 'deny', server: 'a', tool: 'echo', conditions: [] },
    })
    await app.idle()
    server.set({ tools: [{ name: 'echo', description: 'Changed.' }] })
    await app.change('a', { env: { A: '1' } }, 'b')
    expect(await askedAbout(app, api, 'b__echo')).toBeUndefined()
    expect(toolResults(api.requests.at(-1))[0].text).toContain('Block echo on b.')
    expect((await app.tryTool('b', 'echo')).outcome).toBe('not-run')
    expect(server.calls()).toEqual([])
  })
})

test('a call always asks if it holds a secret, a mask, or a path into the data folder', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({ a: fixture(), b: { command: 'true', disabled: true, env: { DB_PASSWORD: 'hunter22' } } })
  await app.rule({ effect: 'allow', server: 'a' })
  symlinkSync(scratch.data, join(scratch.home, 'link'))
  const warningFor = async (value) => (await askedAbout(app, api, 'a__echo', { nested: [{ value }] }))?.warning

  for (const value of [`key=${api.key}`, 'hunter22', MASK]) expect(await warningFor(value)).toContain('secret')
  const paths = [
    `${scratch.data}/servers.json`,
    `cat ${scratch.data}/x | less`,
    '~/link/new',
    'link/new',
    '../data/x',
    `file://${scratch.home}/link/x`,
  ]
  for (const value of paths) expect(await warningFor(value)).toContain('data folder')
  for (const value of [`${scratch.data}-old/x`, scratch.home, 'data']) expect(await warningFor(value)).toBeUndefined()
  expect(JSON.stringify([app.updates, await app.record()])).not.toContain(api.key)
})

test('a call that was allowed ahead is judged again at its turn', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const server = fixture({ tools: ['wait', 'echo'] })
  const app = await open({ a: server })
  const until = join(scratch.root, 'go')
  await app.rule({ effect: 'allow', server: 'a', tool: 'wait' })
  await app.rule({ effect: 'allow', server: 'a', conditions: [{ argument: 'path', test: 'in-folder', folder: '~' }] })
  api.script(
    reply(call('a__wait', { until }), call('a__echo', { path: join(scratch.home, 'link/file') })),
    reply('Done.'),
  )
  await app.send('Go')
  await expect.poll(server.calls).toHaveLength(1)
  symlinkSync(scratch.root, join(scratch.home, 'link'))
  scratch.write(until, '')
  expect((await app.reject()).tool.name).toBe('echo')
  await app.idle()
})

test('a withheld result reaches the model by no way', async () => {
  const models = [model('claude-sonnet-5-6', { max_input_tokens: 8000, max_tokens: 1000 })]
  const { api, open, fixture } = await setUp({ models, respond: () => reply('Fine.') })
  const result = { isError: true, content: [{ type: 'text', text: 'PRIVATE '.repeat(2000) }] }
  const app = await open({ a: { ...fixture({ tools: ['give', 'echo'], result }).config, reviewResults: true } })
  await app.rule({ effect: 'allow', server: 'a' })
  const readIt = () =>
    reply(call('read_output', { id: app.results()[0].parts[0].file.id }), call('a__echo', { shown: 1 }))
  api.script(reply(call('a__give', {})), readIt, reply(call('a__give', {})))
  await app.send('Go')
  expect((await app.answer({ release: false })).result.parts[0].text).toContain('PRIVATE')
  await app.answer({ release: true })
  await app.asked()
  expect(toolResults(api.requests[2]).map(({ text }) => text)).toEqual([
    expect.stringContaining('no output'),
    '{"shown":1}',
  ])

  // No answer is no release: not after a restart, nor in a summary.
  const reopened = await open()
  await reopened.idle()
  api.script({ status: 400, type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' })
  await reopened.turn()
  expect(reopened.rows().some(({ kind }) => kind === 'summary')).toBe(true)
  expect(JSON.stringify(api.requests)).not.toContain('PRIVATE')
})

test('the file that a call would overwrite is shown only if it is a modest, regular file outside the data folder', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({ a: fixture() })
  const file = (name, content) => scratch.write(join(scratch.home, name), content)
  execFileSync('mkfifo', [join(scratch.home, 'pipe')])
  symlinkSync(scratch.serversFile, join(scratch.home, 'link'))
  const hidden = [
    'plain.txt',
    file('big', 'x'.repeat(2 ** 20 + 1)),
    file('binary', Buffer.from([0xff, 0xfe, 0xfd])),
    scratch.serversFile,
    ...['pipe', 'link', '.'].map((name) => join(scratch.home, name)),
  ]
  const paths = [file('plain.txt', 'OLD TEXT'), ...hidden]
  api.script(reply(...paths.map((path) => call('a__echo', { path, content: 'new' }))), reply('Done.'))
  await app.send('Go')
  await app.asked(paths.length)
  const shown = await Promise.all(app.pending.map(({ id }) => app.request('pending.currentFile', { id })))
  expect(shown).toEqual(['OLD TEXT', ...hidden.map(() => undefined)])
  while (app.pending.length > 0) await app.reject()
  await app.idle()
  expect(JSON.stringify(api.requests)).not.toContain('OLD TEXT')
})

test('the record can be filtered and exported, and no cell becomes a formula', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({ '@a': fixture({ tools: ['-tool'] }) })
  api.script(
    (request) => reply(call(request.tools[0].name, { text: '100%' }), call(request.tools[0].name, { text: 'é,"\n' })),
    reply('Done.'),
  )
  await app.send('=SUM(A1)')
  await app.allow()
  await app.reject('+1')
  await app.idle()
  const sizeWith = async (filter) => (await app.request('record.list', { filter, limit: 10 })).length
  expect(
    await Promise.all([{ text: '%' }, { outcome: 'not-run' }, { server: 'b' }, { text: 'sum' }].map(sizeWith)),
  ).toEqual([1, 1, 0, 2])

  for (const format of ['csv', 'jsonl']) await app.request('record.export', { filter: {}, format })
  const exported = (format) => readFileSync(join(scratch.home, `gatehouse-record.${format}`), 'utf8')
  expect(parse(exported('csv'), { columns: true, bom: true })).toMatchObject([
    {
      chat: "'=SUM(A1)",
      server: "'@a",
      tool: "'-tool",
      reason: "'+1",
      proposed: JSON.stringify({ text: 'é,"\n' }),
      ran: '',
      decision: 'rejected',
    },
    { decision: 'allowed once', outcome: 'ok', ran: '{"text":"100%"}' },
  ])
  expect(JSON.parse(exported('jsonl').split('\n')[0])).toMatchObject({
    chat: '=SUM(A1)',
    proposed: { text: 'é,"\n' },
    ran: null,
  })
})

test('a long record is listed and exported with every match once, newest first', async () => {
  const { open, scratch } = await setUp()
  const numbers = Array.from({ length: 3500 }, (_, index) => index + 1)
  // At the ends of the record, and on both sides of the edge between two of its pieces.
  const rare = [3500, 2501, 2500, 1]
  const storage = openStorage(join(scratch.data, 'gatehouse.db'))
  storage.transaction(() => {
    for (const n of numbers) {
      const tool = rare.includes(n) ? 'rare' : 'usual'
      storage.record.add({ origin: 'model', server: 'a', tool, proposed: { n }, decision: { kind: 'undecided' } })
    }
  })
  storage.close()
  const app = await open({})
  const listed = async (filter, limit) =>
    (await app.request('record.list', { filter, limit })).map(({ proposed }) => proposed.n)
  async function exported(filter) {
    await app.request('record.export', { filter, format: 'csv' })
    const lines = parse(readFileSync(join(scratch.home, 'gatehouse-record.csv')), { columns: true, bom: true })
    return lines.map(({ proposed }) => JSON.parse(proposed).n)
  }

  expect(await listed({}, 1200)).toEqual(numbers.toReversed().slice(0, 1200))
  expect(await listed({ text: 'rare' }, 10)).toEqual(rare)
  expect(await listed({ text: 'rare' }, 3)).toEqual(rare.slice(0, 3))
  expect(await exported({ text: 'rare' })).toEqual(rare)
  expect(await exported({})).toEqual(numbers.toReversed())
})

test('an edit cannot send the mask that the dialog showed in place of a secret', async () => {
  const { api, open, fixture } = await setUp()
  const server = fixture()
  const app = await open({ a: server })
  api.script(reply(call('a__echo', { text: `KEY=${api.key}`, n: 1 })), reply('Done.'))
  await app.send('Go')
  const { args } = await app.asked()
  await expect(app.allow('once', { ...args, n: 2 })).rejects.toThrow('in place of a secret')
  await app.allow('once', { text: 'KEY=', n: 2 })
  await app.idle()
  expect(server.calls()).toEqual([{ name: 'echo', args: { text: 'KEY=', n: 2 } }])
})

test('"Allow for this chat" leaves a rule that the user has edited as it is', async () => {
  const { api, open, fixture } = await setUp()
  const app = await open({ a: fixture() })
  await grant(app, api, 'chat')
  const [{ id }] = await app.request('rules.list')
  const conditions = [{ argument: 'force', test: 'equals', value: true }]
  await app.request('rules.save', { id, rule: { effect: 'deny', server: 'a', tool: 'echo', conditions } })
  await grant(app, api, 'chat')
  expect(await app.request('rules.list')).toMatchObject([{ effect: 'deny' }, { effect: 'allow' }])
})

test('two chats whose calls have the same id keep their progress and their cancelling apart', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({ a: fixture({ tools: ['progress'] }) })
  await app.rule({ effect: 'allow', server: 'a' })
  const until = join(scratch.root, 'go')
  const same = call('a__progress', { steps: 1, everyMs: 0, until })
  api.script(reply(same), reply(same), reply('Done.'), reply('Done.'))
  const progress = () => app.updates.filter(({ type }) => type === 'progress')
  const chats = []
  for (const count of [1, 2]) {
    await app.request('chat.new')
    chats.push(app.chat.id)
    await app.send('Go')
    await app.until(() => progress().length === count)
  }
  expect(progress().map(({ chatId }) => chatId)).toEqual(chats)
  await app.request('call.cancel', { chatId: chats[0], callId: same.id })
  scratch.write(until, '')
  await expect.poll(async () => (await app.record()).map(({ outcome }) => outcome)).toEqual(['ok', 'cancelled'])
})

test.each([
  ['its server is switched off', (app) => app.change('a', { disabled: true }), 'switched off'],
  ['its tool is switched off', (app) => app.change('a', { disabledTools: ['echo'] }), 'switched this tool off'],
  ['its server is removed', (app) => app.request('server.remove', { server: 'a' }), 'no server named'],
])('an answer runs nothing if %s while the dialog is open', async (_what, change, reason) => {
  const { api, open, fixture } = await setUp()
  const server = fixture()
  const app = await open({ a: server })
  api.script(reply(call('a__echo', {})), reply('Done.'))
  await app.send('Go')
  await app.asked()
  await change(app)
  await app.allow()
  await app.idle()
  expect([server.calls(), toolResults(api.requests[1])[0].text]).toEqual([[], expect.stringContaining(reason)])
})
