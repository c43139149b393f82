import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { call, lastUserText, reply, text, thinking, toolResults } from '../stand-in/index.ts'
import { png } from '../support/images.ts'
import { setUp } from '../support/setup.ts'

test('a pending approval is still pending after a restart, and each call has exactly one result', async () => {
  const { api, open, fixture } = await setUp()
  const server = fixture()
  const first = await open({ a: server })
  api.script(reply(thinking('Two.'), call('a__echo', { n: 1 }), call('a__echo', { n: 2 })), reply('Done.'))
  await first.send('Go')
  await first.allow()
  await first.until(() => first.results().length === 1 && first.pending.length === 1)
  await first.send('Typed meanwhile')

  const app = await open()
  expect((await app.asked()).args).toEqual({ n: 2 })
  expect([api.requests.length, app.draft.text]).toEqual([1, 'Typed meanwhile'])
  await app.allow()
  await app.idle()
  expect(toolResults(api.requests[1]).map(({ text }) => text)).toEqual(['{"n":1}', '{"n":2}'])
  expect(server.calls()).toHaveLength(2)
})

test('a running call becomes unknown, the one behind it does not run, and nothing resumes by itself', async () => {
  const { api, open, fixture } = await setUp()
  const server = fixture({ tools: ['hang', 'echo'] })
  const first = await open({ a: server })
  await first.rule({ effect: 'allow', server: 'a' })
  api.script(reply(call('a__hang', {}), call('a__echo', {})), reply('I see.'))
  await first.send('Go')
  await expect.poll(server.calls).toHaveLength(1)

  const app = await open()
  await app.idle()
  expect(app.results().map(({ outcome }) => outcome)).toEqual(['unknown', 'not-run'])
  expect((await app.record()).map(({ outcome }) => outcome)).toEqual(['not-run', 'unknown'])
  expect(api.requests).toHaveLength(1)
  await app.request('chat.continue', { chatId: app.chat.id })
  await app.idle()
  expect(toolResults(api.requests[1])[0].text).toContain('unknown')
  expect(server.calls()).toHaveLength(1)
})

test('a reply that was streaming is kept', async () => {
  const { api, open } = await setUp()
  const first = await open({})
  api.script({
    content: [text('Kept words, and lost ones')],
    deltaSize: 10,
    interrupt: { afterDeltas: 1, how: new Promise(() => {}) },
  })
  await first.send('Go')
  await first.until(() => first.updates.some(({ delta }) => delta?.text))
  const app = await open()
  await app.idle()
  expect(app.rows()).toMatchObject([{ text: 'Go' }, { text: 'Kept words' }, { kind: 'footer' }, { canContinue: true }])
})

test('a call whose decision cannot be written does not run, and the chat works once it can', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const server = fixture()
  const app = await open({ a: server })
  api.script(reply(call('a__echo', {})), reply('Fine.'))
  await app.send('Go')
  await app.asked()
  await app.send('Queued')
  using database = new DatabaseSync(join(scratch.data, 'gatehouse.db'))
  // While another connection holds the lock, every write fails, as it does on a full disk.
  database.exec('BEGIN IMMEDIATE')
  await app.allow()
  await app.idle()
  expect(app.updates.find(({ type }) => type === 'problem').text).toContain('gatehouse.db could not be used')
  await expect(app.send('Lost?')).rejects.toThrow('could not be used')
  database.exec('ROLLBACK')
  await app.turn()
  expect(toolResults(api.requests[1])[0].text).toContain('not run')
  expect(lastUserText(api.requests[1])).toBe('Queued\n\nGo')
  expect(server.calls()).toEqual([])
})

test.each([
  ['damaged', (path) => writeFileSync(path, readFileSync(path).fill(7, 0, 200)), 'is damaged, and was left as it is'],
  [
    'newer',
    (path) => {
      using database = new DatabaseSync(path)
      database.exec('PRAGMA user_version = 999')
    },
    'written by a newer version',
  ],
])('a %s database is refused untouched', async (_what, spoil, message) => {
  const { open, scratch } = await setUp()
  await (await open({})).close()
  const path = join(scratch.data, 'gatehouse.db')
  spoil(path)
  const before = readFileSync(path)
  await expect(open()).rejects.toThrow(message)
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('damage in the last chat keeps neither the app from opening nor the other chats from working', async () => {
  const { open, scratch } = await setUp({ respond: () => reply('Fine.') })
  const first = await open({})
  await first.turn('Sound')
  const sound = first.chat.id
  await first.request('chat.new')
  await first.turn(`Spoilt ${'.'.repeat(50_000)}#${'.'.repeat(50_000)}`)
  await first.close()
  const path = join(scratch.data, 'gatehouse.db')
  const bytes = readFileSync(path)
  const page = Math.floor(bytes.indexOf('...#...') / 4096) * 4096
  writeFileSync(path, bytes.fill(255, page, page + 4096))

  const app = await open()
  expect(app.updates.find(({ type }) => type === 'problem').text).toContain('is damaged')
  await app.request('chat.open', { chatId: sound })
  await app.turn()
  expect(app.rows().filter(({ kind }) => kind === 'text')).toHaveLength(2)
})

test('a chat goes on without an image that is no longer kept', async () => {
  const { api, open } = await setUp({ respond: () => reply('Fine.') })
  const first = await open({})
  await first.turn()
  const chatId = first.chat.id
  const image = await first.request('chat.attach', { chatId, name: 'a.png', bytes: png(2, 2) })
  await first.request('chat.delete', { chatId })
  const app = await open()
  await app.turn('Look', [image])
  expect(app.notices()).toEqual([])
  expect(api.requests[1].messages[0].content[0].text).toContain('a.png')
})

test('a chat that was deleted just before a crash asks for nothing', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const first = await open({ a: fixture() })
  api.script(reply(call('a__echo', {})))
  await first.send('Go')
  await first.asked()
  await first.close()
  using database = new DatabaseSync(join(scratch.data, 'gatehouse.db'))
  database.exec('UPDATE chats SET deleted = 1')

  const app = await open()
  api.script(reply(call('a__echo', { n: 2 })), reply('Done.'))
  await app.turn('Another')
  expect(app.updates.filter(({ type }) => type === 'pending' || type === 'problem')).toMatchObject([
    { pending: { args: { n: 2 } } },
  ])
})
