import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { call, lastUserText, reply, thinking } from '../stand-in/index.ts'
import { png } from '../support/images.ts'
import { setUp } from '../support/setup.ts'

const echoing = { respond: (request) => reply(thinking('Hm.'), `Re: ${lastUserText(request)}`) }
const said = (app) => app.rows().flatMap(({ kind, text }) => (kind === 'user' || kind === 'text' ? [text] : []))
const PDF = '%PDF-1.4\n1 0 obj <</Type /Page>> endobj\ntrailer <<>>\n%%EOF\n'

test('an edit starts a branch and keeps the old one', async () => {
  const { api, open } = await setUp(echoing)
  const app = await open({})
  for (const words of ['One', 'Two', 'Three']) await app.turn(words)
  const chatId = app.chat.id
  const two = app.events.find(({ text }) => text === 'Two').id
  await app.request('chat.resend', { chatId, eventId: two, text: 'Deux' })
  await app.idle()
  expect(said(app)).toEqual(['One', 'Re: One', 'Deux', 'Re: Deux'])
  expect(JSON.stringify(api.requests.at(-1))).not.toMatch(/Two|Three/)
  await app.request('chat.open', { chatId, eventId: two })
  expect(said(app).at(-1)).toBe('Re: Three')
  expect(app.updates.at(-1).history.versions[two]).toHaveLength(2)
})

test('a message typed during a turn is queued, and goes back to the box after Stop', async () => {
  const { api, open, fixture } = await setUp(echoing)
  const app = await open({ a: fixture() })
  api.script(reply(call('a__echo', {})), reply('Done.'))
  await app.send('First')
  await app.send('Second')
  await app.allow()
  await app.until(() => said(app).at(-1) === 'Re: Second' && !app.chat.running)

  api.script(reply(call('a__echo', {})))
  await app.send('Third')
  await app.asked()
  await app.send('Fourth')
  await app.request('chat.stop', { chatId: app.chat.id })
  await app.idle()
  expect((await open()).draft.text).toBe('Fourth')
})

test('a long chat opens at its end, and the rest loads in whole turns', async () => {
  const app = await (await setUp(echoing)).open({})
  for (let n = 0; n < 30; n++) await app.turn(`Number ${n}`)
  const all = app.events.map(({ id }) => id)
  await app.request('app.start')
  let { events } = app
  expect(events.length).toBeLessThan(25)
  for (let page = { hasEarlier: true }; page.hasEarlier; events = [...page.events, ...events]) {
    page = await app.request('chat.earlier', { chatId: app.chat.id, before: events[0].id, all: false })
    expect(page.events[0].type).toBe('user')
  }
  expect(events.map(({ id }) => id)).toEqual(all)
})

test('search finds words in any script, and takes no syntax from the query', async () => {
  const app = await (await setUp({ respond: () => reply('Noted.') })).open({})
  const texts = [
    'Le CAFÉ est prêt',
    '東京の天気はどうですか',
    'مرحبا بالعالم',
    'Привет, мир',
    'สวัสดีครับ',
    'नमस्ते दुनिया',
    'NEAR "quoted" a-b',
  ]
  for (const text of texts) await app.turn(text)
  const found = async (query) => (await app.request('chats.search', { query })).map(({ snippet }) => snippet)
  const queries = ['cafe pre', '天気', 'بالعالم', 'привет', 'ครับ', 'दुनिया', 'NEAR "quoted a-b']
  expect(await Promise.all(queries.map(found))).toEqual(texts.map((text) => [text]))
  for (const query of ['気天', '"', '* OR -', '\0']) expect(await found(query)).toEqual([])
})

test('a message is found by its own text, whatever signs it holds', async () => {
  const app = await (await setUp({ respond: () => reply('Noted.') })).open({})
  const unit = fc.constantFrom(
    ...' "\'*^:(){}-+,\\\n'.split(''),
    ' OR ',
    ' NOT ',
    'text:',
    'é',
    '東',
    '＂',
    '😀',
    '\ud800',
  )
  await fc.assert(
    fc.asyncProperty(fc.string({ unit }), fc.string({ unit }), async (before, after) => {
      await app.request('chat.new')
      await app.turn(`${before} word ${after}`)
      const hits = await app.request('chats.search', { query: `${before} word ${after}` })
      expect(hits[0]?.chatId).toBe(app.chat.id)
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('a deleted chat can be brought back, then leaves the disk, and the record keeps only its decisions', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({ a: fixture({ tools: ['echo', 'long'] }) })
  api.script(
    reply(
      'About xylophones.',
      call('a__long', { size: 99_000, insert: 'xylophone' }),
      call('a__echo', { word: 'xylophone' }),
    ),
    reply('Done.'),
  )
  await app.send('Xylophone plans')
  await app.allow('chat')
  await app.reject('no xylophone')
  await app.idle()
  const chatId = app.chat.id
  await app.request('chat.delete', { chatId })
  expect(await app.request('chats.search', { query: 'xylophone' })).toEqual([])
  await app.request('chat.restore', { chatId })
  expect(said(app)).toContain('About xylophones.')
  await app.request('chat.delete', { chatId })

  const reopened = await open()
  expect(
    readdirSync(scratch.data).filter((name) => /ylophone/.test(readFileSync(join(scratch.data, name), 'latin1'))),
  ).toEqual([])
  expect(await reopened.request('rules.list')).toEqual([])
  expect(await reopened.record()).toMatchObject([
    { tool: 'echo', decision: { kind: 'rejected' }, proposed: null },
    { tool: 'long', decision: { kind: 'allowed' }, proposed: null, ran: null },
  ])
})

test('an export holds the chat, and a result cannot leave its fence', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const app = await open({
    a: fixture({ tools: ['give'], result: { content: [{ type: 'text', text: '```\n# Not a heading' }] } }),
  })
  api.script(reply('Calling.', call('a__give', {})), reply('Done.'))
  await app.turn('../a/b')
  for (const format of ['md', 'json']) await app.request('chat.export', { chatId: app.chat.id, format })
  expect(readFileSync(join(scratch.home, 'a-b.md'), 'utf8')).toBe(
    '# ../a/b\n\n## You\n\n../a/b\n\n## Claude\n\nCalling.\n\n**a · give** (allowed once, ok)\n\n```json\n{}\n```\n\n````\n```\n# Not a heading\n````\n\nDone.\n',
  )
  expect(JSON.parse(readFileSync(join(scratch.home, 'a-b.json'), 'utf8')).events).toHaveLength(app.events.length)
})

test('the cost follows the price list, cache and long inputs included', async () => {
  const { api, open } = await setUp()
  const app = await open({})
  const usage = {
    input_tokens: 100_000,
    output_tokens: 10_000,
    cache_read_input_tokens: 200_000,
    cache_creation_input_tokens: 40_000,
  }
  api.script({ ...reply('One.'), usage }, { ...reply('Two.'), usage })
  await app.turn()
  expect(app.chat.usage.cost).toBeCloseTo(0.2 + 0.1 + 0.02 + 0.1, 6)
  await app.request('settings.save', { model: 'claude-haiku-5-5' })
  await app.turn()
  expect(app.rows().at(-1).usage.cost).toBeCloseTo(5 * (0.01 + 0.005 + 0.002 + 0.005), 6)
})

test('images, PDFs and text in any usual encoding reach the model', async () => {
  const { api, open } = await setUp(echoing)
  const app = await open({})
  const files = {
    'a.jpg': png(2, 2),
    'b.pdf': Buffer.from(PDF),
    'c.txt': Buffer.from('\uFEFFZoé', 'utf16le'),
    'd.csv': Buffer.from('\uFEFF東京'),
  }
  const attachments = await Promise.all(
    Object.entries(files).map(([name, bytes]) => app.request('chat.attach', { chatId: app.chat.id, name, bytes })),
  )
  await app.turn('', attachments)
  expect(api.requests[0].messages[0].content).toMatchObject([
    { type: 'image', source: { media_type: 'image/png' } },
    { type: 'document', title: 'b.pdf' },
    { text: 'Attached: "c.txt"\nZoé' },
    { text: 'Attached: "d.csv"\n東京' },
  ])
})

test.each(
  [
    ['huge.txt', Buffer.alloc(32 * 1024 * 1024 + 1, 'x'), 'larger than 32 MB'],
    ['program.bin', Buffer.from([0x7f, 0x45, 0, 0]), 'not an image, a PDF, or text'],
    ['fake.png', Buffer.from('text'), 'not a JPEG, PNG, GIF or WebP'],
    ['cut.pdf', Buffer.from(PDF.slice(0, 30)), 'damaged'],
    ['locked.pdf', Buffer.from(PDF.replace('<<>>', '<</Encrypt 5 0 R>>')), 'encrypted'],
  ].map(([name, bytes, cause]) => ({ name, bytes, cause })),
)('$name is refused by name', async ({ name, bytes, cause }) => {
  const app = await (await setUp()).open({})
  await expect(app.request('chat.attach', { chatId: app.chat.id, name, bytes })).rejects.toThrow(
    new RegExp([name, 'was not attached:', cause].join('.*')),
  )
})
