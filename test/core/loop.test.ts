import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { call, lastUserText, model, rawCall, reply, text, thinking, toolResults } from '../stand-in/index.ts'
import { setUp } from '../support/setup.ts'

const never = new Promise(() => {})
const names = (request) => request.tools.map(({ name }) => name)

test('offers the tools of every server, and answers a step in one message, in order', async () => {
  const { api, open, fixture } = await setUp()
  const [work, home] = [fixture({ instructions: 'Ask before lunch.' }), fixture({ tools: ['give'] })]
  const app = await open({ work, home })
  const failing = { result: { isError: true, content: [{ type: 'text', text: 'No such thing' }] } }
  const calls = [call('home__give', failing), call('work__echo', { n: 1 })]
  api.script(reply(thinking('Two calls.'), 'On it.', ...calls), reply('Done.'))
  await app.turn()

  expect(names(api.requests[0])).toEqual(['work__echo', 'home__give', 'read_output'])
  expect(api.requests[0].system).toContain('Ask before lunch.')
  expect(api.requests[1].messages[1].content.map(({ type }) => type)).toEqual([
    'thinking',
    'text',
    'tool_use',
    'tool_use',
  ])
  expect(toolResults(api.requests[1])).toMatchObject([
    { tool_use_id: calls[0].id, is_error: true, text: 'The tool reported an error:\nNo such thing' },
    { tool_use_id: calls[1].id, is_error: false, text: '{"n":1}' },
  ])
  expect([work.calls().length, home.calls().length]).toEqual([1, 1])
})

test('pauses after 8 model calls, and Continue goes on', async () => {
  const { api, open, fixture } = await setUp({ respond: () => reply(thinking('More.'), call('a__echo', {})) })
  const app = await open({ a: fixture() })
  await app.turn()
  expect(api.requests).toHaveLength(8)
  expect(app.notices()).toMatchObject([{ text: 'Paused after 8 model calls for this message.', canContinue: true }])

  api.script(reply('Done.'))
  await app.request('chat.continue', { chatId: app.chat.id })
  await app.idle()
  expect(api.requests[8].messages).toHaveLength(17)
  expect(app.rows().at(-1).text).toBe('Done.')
})

test('a message waits for a server whose tools are not known, and goes on without it after 10 s', async () => {
  const { api, open, fixture, scratch } = await setUp({ respond: () => reply('Hi.') })
  const signal = join(scratch.root, 'go')
  const app = await open({ slow: fixture({ startsWhen: signal }), quick: fixture() })
  await app.send('Hello')
  expect(await app.until(() => app.chat.activity?.servers)).toContain('slow')
  await app.idle()
  expect(app.notices()[0].text).toContain('"slow" is still starting after 10 s')
  expect(names(api.requests[0])).not.toContain('slow__echo')

  scratch.write(signal, '')
  await expect.poll(async () => (await app.servers()).map(({ state }) => state)).toEqual(['running', 'running'])
  await app.turn()
  expect(names(api.requests[1])).toEqual(['slow__echo', 'quick__echo', 'read_output'])
})

test('an unchanged chat keeps its prefix and its cache, across a restart too', async () => {
  const { api, open, fixture } = await setUp({ respond: () => reply(thinking('Hm.'), 'Hi.') })
  await (await open({ a: fixture() })).turn()
  const app = await open()
  await app.turn()
  expect(app.events.filter(({ type }) => type === 'prefix')).toHaveLength(1)
  expect(api.requests[1].messages[1].content[0].type).toBe('thinking')
  expect(app.chat.usage.cacheRead).toBeGreaterThan(0)
})

test('a chat can switch servers and tools off, and choose its model, effort and instructions', async () => {
  const { api, open, fixture } = await setUp()
  const a = fixture({ tools: ['one', 'two'] })
  const app = await open({ a, b: fixture() })
  const options = { off: { a: ['two'], b: true }, model: 'claude-opus-5-6', effort: 'low', instructions: 'Be brief.' }
  await app.request('chat.update', { chatId: app.chat.id, options })
  api.script(reply(call('a__two', {})), reply('Oh.'))
  await app.turn()
  expect(names(api.requests[0])).toEqual(['a__one', 'read_output'])
  expect(api.requests[0]).toMatchObject({
    model: 'claude-opus-5-6',
    output_config: { effort: 'low' },
    system: expect.stringContaining('Be brief.'),
  })
  expect(a.calls()).toEqual([])
})

describe('Stop', () => {
  test.each([
    ['in the middle of text', [text('Some words that never end')], ['user', 'assistant', 'user']],
    ['in the middle of thinking', [thinking('A thought that never ends')], ['user']],
    ['in the middle of a call', [call('a__echo', { text: 'An input that never ends' })], ['user']],
  ])('%s leaves a chat that goes on', async (_when, content, roles) => {
    const { api, open, fixture } = await setUp()
    const app = await open({ a: fixture() })
    api.script({ content, deltaSize: 4, interrupt: { afterDeltas: 2, how: never } }, reply('Fine.'))
    await app.send('Go')
    await app.until(() => app.updates.some(({ delta }) => delta?.text))
    await app.request('chat.stop', { chatId: app.chat.id })
    await app.idle()
    expect(app.notices()).toMatchObject([{ text: 'Stopped.' }])
    await app.turn('Again')
    expect(api.requests[1].messages.map(({ role }) => role)).toEqual(roles)
  })

  test('cancels a tool that never returns, and the calls that wait behind it', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture({ tools: ['hang', 'echo'] })
    const app = await open({ a: server })
    api.script(reply(thinking('Both.'), call('a__hang', {}), call('a__echo', {})), reply('Fine.'))
    await app.send('Go')
    await app.allow()
    await expect.poll(server.calls).toHaveLength(1)
    await app.request('chat.stop', { chatId: app.chat.id })
    await app.idle()
    expect(app.pending).toEqual([])
    await expect.poll(() => server.received().at(-1).method).toBe('notifications/cancelled')
    await app.turn('Never mind')
    expect(toolResults(api.requests[1]).map(({ text }) => text)).toEqual([
      expect.stringContaining('cancelled'),
      'The user stopped this call before it ran.',
    ])
    expect(server.calls()).toHaveLength(1)
  })
})

describe('stop reasons', () => {
  test.each(['max_tokens', 'model_context_window_exceeded', 'schema_enforcement_failed', 'end_turn'])(
    '%s offers and runs no call',
    async (stopReason) => {
      const { api, open, fixture } = await setUp()
      const server = fixture()
      const app = await open({ a: server })
      const content = [
        thinking('Write.'),
        text('Writing.'),
        call('a__echo', {}),
        rawCall('a__echo', '{"path":"/a","content":"abc'),
      ]
      api.script({ content, stopReason }, reply('Shorter, then.'), reply('Shorter, then.'))
      await app.send('Go')
      await app.idle()
      expect(app.updates.filter(({ type }) => type === 'pending')).toEqual([])
      expect(app.notices()).toMatchObject([{ text: expect.stringContaining('was not run'), canContinue: true }])
      await app.request('chat.continue', { chatId: app.chat.id })
      await app.idle()
      expect(lastUserText(api.requests.at(-1))).toContain('cut off')
      expect(server.calls()).toEqual([])
    },
  )

  test('a refusal drops the partial reply and gives its reason', async () => {
    const { api, open } = await setUp()
    const app = await open({})
    const stopDetails = { type: 'refusal', category: 'cyber', explanation: 'It could do harm.' }
    api.script({ content: [text('First, you')], stopReason: 'refusal', stopDetails }, reply('Yes.'))
    await app.turn()
    expect(app.notices()[0].text).toBe('Claude declined to answer. It could do harm. (cyber)')
    await app.turn()
    expect(JSON.stringify([app.rows(), api.requests[1]])).not.toContain('First, you')
  })

  test('pause_turn sends the reply back, and an empty reply breaks nothing', async () => {
    const { api, open } = await setUp()
    const app = await open({})
    api.script({ content: [text('So far')], stopReason: 'pause_turn' }, reply(), reply('Yes.'))
    await app.turn()
    expect(api.requests[1].messages.at(-1)).toEqual({ role: 'assistant', content: [{ type: 'text', text: 'So far' }] })
    await app.turn()
    expect(api.requests).toHaveLength(3)
  })
})

describe('failures', () => {
  const failure = (status, type, message, more = {}) => ({
    status,
    type,
    message,
    headers: { 'retry-after': '0' },
    ...more,
  })

  test.each([
    ['a rate limit', failure(429, 'rate_limit_error', 'Slow down'), 'The rate limit was reached: Slow down'],
    ['overload', failure(529, 'overloaded_error', 'Overloaded'), 'The API is overloaded: Overloaded'],
    ...['close', 'destroy', 'error'].map((how) => [
      `a stream that ends by ${how}`,
      { content: [text('Half of a reply that dies')], deltaSize: 4, interrupt: { afterDeltas: 2, how } },
      expect.stringMatching(/broke off|connection to .* failed|overloaded/),
    ]),
  ])('%s is retried with a countdown', async (_what, first, cause) => {
    const { api, open } = await setUp()
    const app = await open({})
    api.script(first, reply('Whole.'))
    await app.turn()
    expect(app.updates.map(({ chat }) => chat?.activity)).toContainEqual({
      kind: 'retrying',
      cause,
      at: expect.any(Number),
    })
    expect(app.rows().map(({ text }) => text)).toEqual(['Go', 'Whole.', 'Whole.'])
  })

  test('the countdown can be stopped', async () => {
    const { api, open } = await setUp()
    const app = await open({})
    api.script(failure(429, 'rate_limit_error', 'Slow down', { headers: { 'retry-after': '300' } }))
    await app.send('Go')
    await app.until(() => app.chat.activity?.kind === 'retrying')
    await app.request('chat.stop', { chatId: app.chat.id })
    await app.idle()
    expect(app.notices()).toMatchObject([{ text: 'Stopped.' }])
  })

  test.each([
    [failure(401, 'authentication_error', 'invalid key'), 'The API key was refused: invalid key'],
    [
      failure(429, 'rate_limit_error', 'Cap', { body: { details: { error_code: 'enforced_spend_limit_reached' } } }),
      'spending limit',
    ],
    [failure(429, 'rate_limit_error', 'Later', { headers: { 'retry-after': '7200' } }), 'for the next 120 minutes'],
    [failure(400, 'invalid_request_error', 'Your credit balance is too low'), 'credit balance'],
  ])('an error that cannot clear is not retried, and the message is kept: %#', async (error, words) => {
    const { api, open } = await setUp()
    const app = await open({})
    api.script(error, reply('Now it works.'))
    await app.turn('Precious words')
    expect(api.requests).toHaveLength(1)
    expect(app.notices()).toMatchObject([{ tone: 'failed', text: expect.stringContaining(words), canContinue: true }])
    await app.request('chat.continue', { chatId: app.chat.id })
    await app.idle()
    expect(lastUserText(api.requests[1])).toBe('Precious words')
  })

  test('an endpoint that is down is named, with the cause', async () => {
    const { api, open } = await setUp()
    const app = await open({})
    await api.close()
    await app.turn()
    expect(app.notices()[0].text).toMatch(`The connection to ${api.url} failed: connect ECONNREFUSED`)
  })

  test('a missing key is named, and nothing is sent', async () => {
    const { open, scratch } = await setUp()
    const fetch = vi.fn()
    const app = await open({}, { variables: scratch.variables(), fetch })
    await app.turn()
    expect(app.notices()).toMatchObject([{ text: 'There is no API key. Add one in Settings.', page: 'settings' }])
    expect(fetch).not.toHaveBeenCalled()
  })
})

test.each([[[model('local', { capabilities: null, max_input_tokens: null, max_tokens: null })]], ['none']])(
  'a model that reports no capabilities gets the plain subset, at the size that the user set: %#',
  async (models) => {
    const { api, open, fixture } = await setUp({ models })
    const app = await open({ a: fixture() })
    await app.request('settings.save', { model: 'local', contextTokens: 8000, effort: 'high' })
    api.script(
      reply(thinking('Hm.'), rawCall('a__echo', '{}', 'call.0')),
      reply(rawCall('a__echo', '{}', 'same')),
      reply(rawCall('a__echo', '{}', 'same')),
      reply('Done.'),
    )
    await app.turn()
    expect(Object.keys(api.requests[3]).sort()).toEqual([
      'max_tokens',
      'messages',
      'model',
      'stream',
      'system',
      'tools',
    ])
    expect(app.chat).toMatchObject({ context: { limit: 8000 }, usage: { cost: null } })
  },
)

describe('an odd endpoint', () => {
  /** Answers the first `times` requests for that path by itself, and passes the others on. */
  const answering = (path, times, body, init) => ({
    fetch: vi.fn(async (url, request) =>
      String(url).includes(path) && times-- > 0 ? new Response(body, init) : fetch(url, request),
    ),
  })
  const html = { 'content-type': 'text/html' }
  const page = '<!doctype html><html><head><title>Company gateway</title><style>p {}</style></head></html>'

  test('a list of models that fails once is asked for again', async () => {
    const { open } = await setUp({ respond: () => reply('Hi.') })
    const app = await open({}, answering('/models', 1, '', { status: 503, headers: { 'retry-after': '0' } }))
    await app.turn()
    expect([app.chat.context.limit, app.notices()]).toEqual([1_000_000, []])
  })

  test('a list that keeps failing is noted, and the next message asks again', async () => {
    const { open } = await setUp({ respond: () => reply('Hi.') })
    const app = await open({}, answering('/models', 2, '', { status: 503, headers: { 'retry-after': '0' } }))
    await app.turn()
    expect(app.notices()).toMatchObject([{ text: expect.stringContaining('list of models') }])
    await app.turn()
    expect(app.chat.context.limit).toBe(1_000_000)
  })

  test.each([
    [page, { headers: html }, 'answered with text/html, not with a stream'],
    ['{"type":"message"}', { headers: { 'content-type': 'application/json' } }, 'answered with application/json'],
    [page, { status: 403, headers: html }, /: a web page titled "Company gateway" \(403\)$/],
  ])('an answer that is no stream is named, and not asked for again: %#', async (body, init, words) => {
    const { open } = await setUp()
    const app = await open({}, answering('/messages', 1, body, init))
    await app.turn()
    expect(app.notices()).toMatchObject([{ text: expect.stringMatching(words), page: 'settings' }])
  })
})

test('a secret reaches the window neither in pieces of a stream, nor in a title or a search', async () => {
  const { api, open } = await setUp()
  const app = await open({})
  api.script({ ...reply(`${api.key} asks. Needle ${'x'.repeat(86)} ${api.key} ends`), deltaSize: 2 })
  await app.turn()
  await app.request('chat.update', { chatId: app.chat.id, title: api.key })
  const streamed = app.updates.map(({ delta }) => delta?.text ?? '').join('')
  expect(streamed).toMatch(/^sk-?\[secret hidden] asks\. Needle x+ sk?-?\[secret hidden] ends$/)
  const hits = await app.request('chats.search', { query: 'needle' })
  expect(JSON.stringify([app.updates, hits])).not.toMatch(/sk-t|made-up|key-0001/)
})
