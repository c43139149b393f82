import { deflateSync } from 'node:zlib'
import Anthropic from '@anthropic-ai/sdk'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { call, lastUserText, model, rawCall, reply, startStandIn, text, thinking, toolResults } from './index.ts'
import type { StandIn } from './index.ts'

const limited = model('limited', { max_input_tokens: 200_000 })
limited.capabilities!.thinking.types.enabled.supported = false
limited.capabilities!.effort.xhigh = null
const models = [model('full'), limited, model('plain', { capabilities: null }), model('other')]

let api: StandIn
beforeEach(async () => {
  api = await startStandIn({ models, respond: () => reply('Done.') })
})
afterEach(() => api.close())

const client = (apiKey = api.key) => new Anthropic({ apiKey, baseURL: api.url, maxRetries: 0 })
const user = (...content: object[]) => ({ role: 'user', content })
const assistant = (...content: object[]) => ({ role: 'assistant', content })
const hi = user(text('Hi'))
const params = (fields: object) => ({ model: 'full', max_tokens: 2000, messages: [hi], ...fields }) as never
const send = (fields = {}) => client().messages.stream(params(fields)).finalMessage()

const tool = (fields = {}) => ({ name: 'add', input_schema: { type: 'object' }, ...fields })
const schema = (fields: object) => ({ tools: [tool({ input_schema: { type: 'object', ...fields } })] })
const toolUse = (id = 'a') => ({ type: 'tool_use', id, name: 'add', input: {} })
const result = (fields = {}) => ({ type: 'tool_result', tool_use_id: 'a', content: '3', ...fields })
const said = (...blocks: object[]) => ({ messages: [user(...blocks)] })
const answered = (...blocks: object[]) => ({ tools: [tool()], messages: [hi, assistant(toolUse()), user(...blocks)] })
const reference = (tool_name: string) => ({ type: 'tool_reference', tool_name })
const times = (count: number, block: object) => Array.from({ length: count }, () => block)
const cached = { cache_control: { type: 'ephemeral' } }
const base64 = (media_type: string, bytes: Buffer) => ({ type: 'base64', media_type, data: bytes.toString('base64') })

function gif(width = 1, mediaType = 'image/gif', size = 16) {
  const bytes = Buffer.alloc(size)
  bytes.write('GIF89a')
  bytes.writeUInt16LE(width, 6)
  bytes.writeUInt16LE(1, 8)
  return { type: 'image', source: base64(mediaType, bytes) }
}

const pages = (count: number) => '<< /Type /Page >>\n'.repeat(count)
const packed = (objects: string) => `<< /Type /ObjStm >>\nstream\n${deflateSync(objects).toString('latin1')}\nendstream`
const pdf = (body: string) => ({
  type: 'document',
  source: base64('application/pdf', Buffer.from(`%PDF-1.7\n${body}`, 'latin1')),
})

const refused: Record<string, object> = {
  'temperature: sampling': { temperature: 1 },
  'top_p: sampling': { top_p: 1 },
  'top_k: sampling': { top_k: 1 },
  'assistant message prefill': { messages: [hi, assistant(text('Well'))] },
  'forced tool use': { tools: [tool()], tool_choice: { type: 'any' } },
  'thinking.type.enabled: not': { model: 'limited', thinking: { type: 'enabled', budget_tokens: 1024 } },
  'effort.xhigh: not': { model: 'limited', output_config: { effort: 'xhigh' } },
  'max_tokens: 128001 > 128000': { max_tokens: 128_001 },
  'cannot be `thinking`': { messages: [hi, assistant({ ...thinking(''), signature: 'x' }), hi] },
  'tools.0.custom.name: String should match': { tools: [tool({ name: 'a.b' })] },
  'names must be unique': { tools: [tool(), tool()] },
  "input_schema.type: Input should be 'object'": schema({ type: 'array' }),
  'anyOf at the top level': schema({ anyOf: [{}] }),
  'tools.0.custom.input_schema: JSON schema is invalid': schema({ properties: { pair: { items: [{}, {}] } } }),
  'Property keys should match': schema({ properties: { 'a b': {} } }),
  'extra: Extra inputs': { extra: 1 },
  'tools.0.custom.title: Extra inputs': { tools: [tool({ title: 'Add' })] },
  'tools.0.custom.strict': { tools: [tool({ strict: true })] },
  'messages.2.content.0.tool_result.content.0.image._meta: Extra': answered(
    result({ content: [{ ...gif(), _meta: {} }] }),
  ),
  'immediately after: a.': answered(text('First'), result()),
  'immediately after: b.': { messages: [hi, assistant(toolUse(), toolUse('b')), user(result())] },
  'unexpected `tool_use_id`': said(result()),
  'a single result': answered(result(), result()),
  'ids must be unique': { messages: [hi, assistant(toolUse(), toolUse()), user(result())] },
  'tool_use.id: String should match': { messages: [hi, assistant(toolUse('a:1')), hi] },
  'cannot be empty if `is_error`': answered(result({ is_error: true, content: '' })),
  'must be type `text` if `is_error`': answered(result({ is_error: true, content: [gif()] })),
  'blocks must be non-empty': said(text('')),
  'non-empty content': said(),
  'non-whitespace text': said(text(' \n')),
  'lone surrogate': said(text('\ud83d')),
  'image.source.base64.media_type': said(gif(1, 'image/svg+xml')),
  'appears to be image/gif': said(gif(1, 'image/png')),
  'Could not process image': said({ type: 'image', source: base64('image/png', Buffer.from('no image')) }),
  'invalid base64': said({ type: 'image', source: { ...gif().source, data: '%%%' } }),
  'exceeds 10 MB': said(gif(1, 'image/gif', 8_000_000)),
  '8000 pixels': said(gif(8001)),
  '3000 pixels': said(...times(21, gif(3001))),
  'images: 601 > 600': said(...times(601, gif())),
  'images: 101 > 100': { model: 'limited', ...said(...times(101, gif())) },
  '600 PDF pages': said(pdf(pages(601))),
  '100 PDF pages': { model: 'limited', ...said(pdf(packed(pages(101)))) },
  'password protected': said(pdf(`${pages(1)}/Encrypt 5 0 R`)),
  'PDF specified was not valid': said(pdf('')),
  'prompt is too long: 200001 tokens > 200000 maximum': { model: 'limited', ...said(text('word'.repeat(200_001))) },
  'cache_control may be provided. Found 5': { ...cached, ...said(...times(4, { ...text('Hi'), ...cached })) },
  'thinking.cache_control: Extra': { messages: [hi, assistant({ ...thinking(''), signature: 'x', ...cached }), hi] },
  'cannot have cache_control': { tools: [tool(), tool({ name: 'b', defer_loading: true, ...cached })] },
  'All tools cannot be deferred': { tools: [tool({ defer_loading: true })] },
  "'gone' not found": answered(result({ content: [reference('gone')] })),
  'cannot be mixed': answered(result({ content: [reference('add'), text('Found')] })),
  'cache_control: not supported': { model: 'plain', ...cached },
  'thinking: not supported': { model: 'plain', thinking: { type: 'adaptive' } },
  'output_config: not supported': { model: 'plain', output_config: { effort: 'low' } },
  'defer_loading: not supported': { model: 'plain', tools: [tool({ defer_loading: true })] },
  'tool_reference: not supported': { model: 'plain', ...answered(result({ content: [reference('add')] })) },
  'document: not supported': { model: 'plain', ...said(pdf(pages(1))) },
  'at most 64 characters': { model: 'plain', tools: [tool({ name: 'a'.repeat(65) })] },
}

test.each(Object.keys(refused))('refuses with "%s"', async (message) => {
  await expect(send(refused[message])).rejects.toMatchObject({ status: 400 })
  expect(api.refusals).toEqual([expect.stringContaining(message)])
  expect(api.requests).toEqual([])
})

test('accepts what is just within the rules', async () => {
  await send({
    ...answered(result({ content: [...times(20, gif(8000)), pdf(pages(100))] }), text('😀 \\ud83d')),
    ...schema({ $schema: 'http://json-schema.org/draft-07/schema#', properties: { 'a.b': { anyOf: [{}] } } }),
    model: 'limited',
  })
  expect(lastUserText(api.requests[0]!)).toBe('😀 \\ud83d')
})

test('refuses a wrong key, an unknown model and a huge request', async () => {
  await expect(client('wrong').models.list()).rejects.toMatchObject({ status: 401 })
  await expect(send({ model: 'unknown' })).rejects.toMatchObject({ status: 404 })
  await expect(send({ system: 'x'.repeat(128_000_000) })).rejects.toMatchObject({ status: 413 })
})

test('lists its models in pages', async () => {
  expect(await Array.fromAsync(client().models.list())).toEqual(models)
  expect(api.headers).toHaveLength(2)
  expect(await client().models.retrieve('limited')).toEqual(limited)
})

test('can be an endpoint with no Models API, and says when nothing is scripted', async () => {
  await api.close()
  api = await startStandIn({ models: 'none' })
  api.script(reply('Hello'))
  await expect(client().models.list()).rejects.toMatchObject({ status: 404 })
  expect((await send({ model: 'any' })).content).toMatchObject([text('Hello')])
  await expect(send()).rejects.toThrow('nothing scripted')
})

test('takes a paused reply back, unchanged', async () => {
  api.script({ ...reply(thinking(''), 'So far'), stopReason: 'pause_turn' })
  const { content } = await send()
  await expect(send({ messages: [hi, assistant(text('Else'))] })).rejects.toThrow('prefill')
  expect((await send({ messages: [hi, assistant(...content)] })).stop_reason).toBe('end_turn')
})

describe('after three rounds of thinking and calls', () => {
  const base = {
    system: 'Be brief.',
    tools: [tool()],
    thinking: { type: 'adaptive', display: 'summarized' },
    ...cached,
  }
  const bound = 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.'
  let rounds: Anthropic.Message[]

  const history = (without: number[] = []) => [
    hi,
    ...rounds.flatMap(({ content }, round) => [
      assistant(...content.slice(without.includes(round) ? 1 : 0)),
      user(result({ tool_use_id: (content.at(-1) as Anthropic.ToolUseBlock).id })),
    ]),
  ]
  const resend = (fields = {}) => send({ ...base, messages: history(), ...fields })
  async function addRound(without: number[] = []) {
    api.script(reply(thinking(`Round ${rounds.length}`), 'Adding.', call('add', { a: 1 })))
    rounds.push(await resend({ messages: history(without) }))
  }
  beforeEach(async () => {
    rounds = []
    while (rounds.length < 3) await addRound()
  })

  test('the conversation is valid, and its prefix is cached', () => {
    expect(rounds[2]!.content).toMatchObject([
      { thinking: 'Round 2' },
      { text: 'Adding.', citations: null },
      { input: { a: 1 }, caller: { type: 'direct' } },
    ])
    expect(toolResults(api.requests[2]!)).toMatchObject([{ text: '3' }])
    expect(rounds[0]!.usage.cache_read_input_tokens).toBe(0)
    expect(rounds[1]!.usage.cache_read_input_tokens).toBe(rounds[0]!.usage.cache_creation_input_tokens)
    expect(rounds[2]!.usage.cache_read_input_tokens).toBeGreaterThan(rounds[1]!.usage.cache_read_input_tokens!)
  })

  test.each<[string, () => object]>([
    ['a new deferred tool', () => ({ tools: [tool(), tool({ name: 'late', defer_loading: true })] })],
    [
      'a marker and another key order',
      () => ({ tools: [{ ...cached, input_schema: { type: 'object' }, name: 'add' }] }),
    ],
    ['leaving out the oldest', () => ({ messages: history([0]) })],
    ['leaving out the newest in a new turn', () => ({ messages: [...history([2]), hi] })],
    ['leaving out all in a new turn', () => ({ system: 'New', messages: [...history([0, 1, 2]), hi] })],
  ])('accepts %s', async (_name, fields) => {
    expect((await resend(fields())).stop_reason).toBe('end_turn')
  })

  test.each<[string, () => object]>([
    ['another system prompt', () => ({ system: 'Be long.' })],
    ['a new tool', () => ({ tools: [tool(), tool({ name: 'late' })] })],
    ['an edited message', () => ({ messages: history().with(0, user(text('Hey'))) })],
    ['edited thinking', () => ({ messages: JSON.parse(JSON.stringify(history()).replace('Round 1', 'Round')) })],
    ['leaving out one in between', () => ({ messages: history([1]) })],
  ])('refuses %s', async (_name, fields) => {
    await expect(resend(fields())).rejects.toThrow(bound)
  })

  test('refuses a block that is put back', async () => {
    await addRound([0])
    await expect(resend()).rejects.toThrow(`messages.7.content.0: ${bound}`)
  })

  test('lets the thinking of open calls go only after a refused signature', async () => {
    const recover = () => resend({ system: 'New', messages: history([0, 1, 2]) })
    await expect(recover()).rejects.toThrow('cannot be modified or removed')
    await expect(resend({ system: 'New' })).rejects.toThrow(`messages.1.content.0: ${bound}`)
    expect((await recover()).stop_reason).toBe('end_turn')
  })
})

test('binds thinking to a deferred tool once it is referred to', async () => {
  const tools = (description: string) => [tool(), tool({ name: 'late', defer_loading: true, description })]
  const { messages } = answered(result({ content: [reference('late')] }))
  api.script(reply(thinking('Not shown'), 'Found.'))
  const { content } = await send({ tools: tools('Old'), messages })
  expect(content[0]).toMatchObject({ thinking: '' })
  messages.push(assistant(...content), hi)
  await send({ tools: tools('Old'), messages })
  await expect(send({ tools: tools('New'), messages })).rejects.toThrow('Invalid `signature`')
})

describe('streams', () => {
  const open = () => client().messages.create({ ...(params({}) as Anthropic.MessageCreateParams), stream: true })
  const events = async () => Array.fromAsync(await open())

  test('raw input as it was given', async () => {
    api.script({ content: [rawCall('add', '{"a":', 'odd:id')], stopReason: 'max_tokens' })
    expect((await events()).slice(1, -1)).toMatchObject([
      { content_block: { id: 'odd:id' } },
      { delta: { partial_json: '' } },
      { delta: { partial_json: '{"a":' } },
      { type: 'content_block_stop' },
      { delta: { stop_reason: 'max_tokens' } },
    ])
  })

  test('that break off', async () => {
    for (const how of ['close', 'error', 'destroy'] as const) {
      api.script({ ...reply('abc'), deltaSize: 1, interrupt: { afterDeltas: 2, how } })
    }
    expect((await events()).at(-1)).toMatchObject({ delta: { text: 'b' } })
    await expect(events()).rejects.toThrow('Overloaded')
    await expect(Array.fromAsync(await open())).rejects.toThrow(Anthropic.APIConnectionError)
  })

  test('that are held, with their times', async () => {
    const hold = Promise.withResolvers<void>()
    api.script({ ...reply('a😀c'), deltaSize: 1, deltaMs: 1, interrupt: { afterDeltas: 2, how: hold.promise } })
    const seen: string[] = []
    const message = client()
      .messages.stream(params({}))
      .on('text', (delta) => seen.push(delta))
      .finalMessage()
    await expect.poll(() => seen).toEqual(['a', '😀'])
    expect(api.timings[0]!.endedAt).toBe(0)
    hold.resolve()
    expect((await message).content).toMatchObject([text('a😀c')])
    const { startedAt, receivedAt, lastDeltaAt, endedAt } = api.timings[0]!
    const moments = [startedAt, receivedAt, lastDeltaAt, endedAt]
    expect(moments).toEqual(moments.toSorted((a, b) => a - b))
  })

  test('or fails as scripted, which is no refusal', async () => {
    api.script({ status: 400, type: 'billing_error', message: 'No credit', body: { code: 7 } })
    await expect(send()).rejects.toMatchObject({ status: 400, error: { error: { type: 'billing_error', code: 7 } } })
    expect(api.refusals).toEqual([])
  })
})
