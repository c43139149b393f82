import { expect, test } from 'vitest'
import { call, lastUserText, model, reply, thinking, toolResults } from '../stand-in/index.ts'
import { png } from '../support/images.ts'
import { setUp } from '../support/setup.ts'

const small = [model('claude-sonnet-5-6', { max_input_tokens: 8000, max_tokens: 1000 })]
const isSummary = (request) => !request.tools

test('older turns are summarised before the context is full, and the chat stays whole', async () => {
  const { api, open } = await setUp({
    models: small,
    respond: (request) => (isSummary(request) ? reply('THE SUMMARY') : reply(thinking('Hm.'), 'word '.repeat(500))),
  })
  const app = await open({})
  for (let n = 0; n < 25; n++) await app.turn(`Message ${n}`)
  expect(api.requests.at(-1).messages[0].content[0].text).toContain('THE SUMMARY')
  expect(lastUserText(api.requests.at(-1))).toBe('Message 24')
  expect(app.rows().filter(({ kind }) => kind === 'user')).toHaveLength(25)
  expect(app.rows().some(({ kind }) => kind === 'summary')).toBe(true)
})

test('a turn whose own results fill the context is summarised and goes on', async () => {
  let steps = 0
  const next = () => (++steps > 6 ? reply('Done.') : reply(thinking('More.'), call('a__long', { size: 7000 })))
  const { open, fixture } = await setUp({
    models: small,
    respond: (request) => (isSummary(request) ? reply('THE SUMMARY') : next()),
  })
  const app = await open({ a: fixture({ tools: ['long'] }) })
  await app.turn()
  expect(app.rows().some(({ kind }) => kind === 'summary')).toBe(true)
  expect(app.rows().at(-1).text).toBe('Done.')
})

test('"prompt is too long" leads to a summary', async () => {
  const { api, open } = await setUp()
  const app = await open({})
  api.script(
    reply('First.'),
    { status: 400, type: 'invalid_request_error', message: 'prompt is too long: 9 tokens > 8 maximum' },
    reply('THE SUMMARY'),
    reply('Second.'),
  )
  await app.turn('One')
  await app.turn('Two')
  expect(api.requests[3].messages).toMatchObject([
    { content: [{ text: expect.stringContaining('THE SUMMARY') }, { text: 'Two' }] },
  ])
})

test('a message that is too long by itself is refused, and the next one works', async () => {
  const { api, open } = await setUp({ models: small, respond: () => reply('Short.') })
  const app = await open({})
  await app.turn('word '.repeat(20_000))
  expect(app.notices()[0].text).toContain('too long')
  expect(api.refusals.splice(0)).toHaveLength(1)
  await app.turn('Hello')
  expect(lastUserText(api.requests.at(-1))).toContain('Hello')
})

test.each([
  ['refused', { ...reply('No'), stopReason: 'refusal' }, 'no summary', 'Message'],
  ['empty', reply(), 'no summary', 'Message'],
  ['cut off', { ...reply('HALF OF IT'), stopReason: 'max_tokens' }, 'cut off', 'HALF OF IT'],
])('a summary that is %s is noted, and the chat goes on', async (_how, summary, note, kept) => {
  const { api, open } = await setUp({
    models: small,
    respond: (request) => (isSummary(request) ? summary : reply('word '.repeat(500))),
  })
  const app = await open({})
  for (let n = 0; n < 14; n++) await app.turn(`Message ${n}`)
  expect(app.notices()).toMatchObject([{ tone: 'attention', text: expect.stringContaining(note) }])
  expect(api.requests.at(-1).messages[0].content[0].text).toContain(kept)
  expect(lastUserText(api.requests.at(-1))).toBe('Message 13')
})

test('a summary that fails for another cause drops nothing', async () => {
  const { api, open } = await setUp()
  const app = await open({})
  const refuse = (message) => ({ status: 400, type: 'invalid_request_error', message })
  api.script(reply('First.'), refuse('prompt is too long'), refuse('Your credit balance is too low'), reply('Fine.'))
  for (const words of ['One', 'Two', 'Three']) await app.turn(words)
  expect(api.requests[3].messages[0].content[0].text).toBe('One')
})

test('nothing is summarised where the instructions fill the context, since that would free nothing', async () => {
  const { api, open, fixture } = await setUp({ models: small, respond: () => reply('Fine.') })
  const app = await open({ a: fixture() })
  await app.request('settings.save', { instructions: 'word '.repeat(4800) })
  api.script(reply(call('a__echo', { n: 1 })))
  await app.turn()
  await app.turn()
  expect(api.requests.filter(isSummary)).toEqual([])
  expect(toolResults(api.requests[1])[0].text).toBe('{"n":1}')
})

test('tools that were found do not pile up until nothing fits', async () => {
  const tools = Array.from({ length: 40 }, (_, n) => ({ name: `topic${n}x`, description: 'Filler. '.repeat(200) }))
  const { api, open, fixture } = await setUp({
    models: [{ ...small[0], capabilities: null }],
    respond(request) {
      const query = isSummary(request) ? undefined : /topic\d+x$/.exec(lastUserText(request))?.[0]
      return query ? reply(call('find_tools', { query })) : reply('Fine.')
    },
  })
  const app = await open({ a: fixture({ tools }) })
  for (const { name } of tools) await app.turn(name)
  expect(app.notices()).toEqual([])
  expect(api.requests.some(isSummary)).toBe(true)
})

test('one summary makes room for many more images', async () => {
  const { api, open } = await setUp({ respond: () => reply('Fine.') })
  const app = await open({})
  const image = await app.request('chat.attach', { chatId: app.chat.id, name: 'a.png', bytes: png(2, 2) })
  for (let n = 0; n < 14; n++) await app.turn('Look', Array(10).fill(image))
  expect(api.requests.filter(isSummary)).toHaveLength(1)
})

test('Continue makes room after the model ran out of context, whatever size was assumed', async () => {
  const { api, open } = await setUp()
  const app = await open({})
  api.script({ ...reply('Half'), stopReason: 'model_context_window_exceeded' }, reply('THE SUMMARY'), reply('Rest.'))
  await app.turn()
  await app.request('chat.continue', { chatId: app.chat.id })
  await app.idle()
  expect(lastUserText(api.requests.at(-1))).toContain('THE SUMMARY')
})
