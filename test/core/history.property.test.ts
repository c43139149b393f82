import fc from 'fast-check'
import { expect, test } from 'vitest'
import { call, model, rawCall, reply, startStandIn, text, thinking } from '../stand-in/index.ts'
import { openCore } from '../support/core.ts'
import { imageBlock, png } from '../support/images.ts'
import { createScratch } from '../support/scratch.ts'

const MODELS = [
  model('large'),
  model('small', { max_input_tokens: 12_000, max_tokens: 1000 }),
  model('plain', { capabilities: null, max_input_tokens: 40_000 }),
]
const ODD_TOOLS = [
  'give',
  'exit',
  {
    name: 'a.b/c d',
    description: 'Half \ud83d a pair',
    inputSchema: { type: 'object', oneOf: [{ required: ['a'] }, {}] },
  },
  {
    name: 'é'.repeat(128),
    inputSchema: { type: 'object', properties: { 'a b': { type: 'array', items: [{ type: 'string' }] } } },
  },
  { name: 'broken', inputSchema: {} },
]
const MANY_TOOLS = Array.from({ length: 120 }, (_, n) => ({
  name: `tool_${n}`,
  description: `Does thing ${n}. ${'More. '.repeat(60)}`,
}))
const CONTENT = [
  [],
  [{ type: 'text', text: '' }],
  [{ type: 'text', text: '\udc00 \n' }],
  [{ type: 'text', text: 'long '.repeat(2500) }],
  [imageBlock(png(3, 3), 'image/gif'), imageBlock('')],
  [{ type: 'audio', data: '', mimeType: '' }, { type: 'mystery' }],
]

const block = fc.oneof(
  fc.constantFrom('', ' \n', 'Words.', 'Half \ud83d').map((words) => () => text(words)),
  fc.constantFrom('', 'A thought.').map((words) => () => thinking(words)),
  fc.tuple(fc.constantFrom(...CONTENT), fc.boolean()).map(
    ([content, isError]) =>
      () =>
        call('odd__give', { result: { content, isError } }),
  ),
  fc.nat().map((n) => (request) => call(request.tools[n % request.tools.length].name, {})),
  fc.nat(130).map((n) => () => call('find_tools', { query: `tool_${n}` })),
  fc
    .constantFrom(['gone__tool', '{}'], ['odd__give', '{"cut'], ['odd__give', '{}', 'same id'])
    .map((parts) => () => rawCall(...parts)),
)
const answer = fc.record({
  blocks: fc.array(block, { maxLength: 4 }),
  stopReason: fc.constantFrom(
    undefined,
    undefined,
    undefined,
    undefined,
    undefined,
    'max_tokens',
    'refusal',
    'pause_turn',
    'something_new',
  ),
  hangsAfter: fc.option(fc.nat(4), { freq: 2 }).chain((deltas) => fc.constantFrom(null, null, deltas)),
})
const move = fc.oneof(
  { weight: 10, arbitrary: fc.constantFrom('send', 'allow', 'allow', 'allow', 'allow', 'reject', 'continue') },
  {
    weight: 5,
    arbitrary: fc.constantFrom(
      'stop',
      'crash',
      'retry',
      'toggle odd',
      'toggle many',
      'use large',
      'use small',
      'use plain',
    ),
  },
)

async function play(answers, moves) {
  const scratch = createScratch()
  scratch.setServers({
    odd: scratch.fixture({ tools: ODD_TOOLS, instructions: 'Odd \ud83d' }),
    many: { ...scratch.fixture({ tools: MANY_TOOLS }).config, disabled: true },
  })
  const remaining = [...answers]
  let hanging = Promise.withResolvers<string>()
  const api = await startStandIn({
    models: MODELS,
    respond(request) {
      const next = request.tools && remaining.shift()
      if (!next) return reply('The end.')
      if (next.hangsAfter !== null) hanging.resolve('hanging')
      const interrupt =
        next.hangsAfter === null ? undefined : { afterDeltas: next.hangsAfter, how: new Promise(() => {}) }
      const blocks = next.blocks.map((make) => make(request))
      // A reply that stops to make calls ends with one.
      const content = blocks.slice(0, blocks.findLastIndex(({ type }) => type === 'tool_use') + 1 || undefined)
      return { content, stopReason: next.stopReason, deltaSize: 8, interrupt }
    },
  })
  let app = await openCore(scratch, api)
  await app.request('settings.save', { model: 'large' })
  const stop = () => app.request('chat.stop', { chatId: app.chat.id }).then(app.idle)

  async function settle() {
    if (
      (await Promise.race([hanging.promise, app.until(() => app.pending.length > 0 || !app.chat.running)])) !==
      'hanging'
    )
      return
    hanging = Promise.withResolvers()
    await stop()
  }

  try {
    for (const next of moves) {
      const [verb, what] = next.split(' ')
      const chatId = app.chat.id
      const lastMessage = app.events.findLast(({ type }) => type === 'user')
      if (verb === 'stop') await stop()
      else if (verb === 'crash') app = await app.close().then(() => openCore(scratch, api))
      else if (verb === 'toggle') await app.change(what, { disabled: !(await app.server(what)).config.disabled })
      else if (verb === 'use') await app.request('settings.save', { model: what })
      else if (app.pending.length > 0) await (verb === 'reject' ? app.reject('\ud83d') : app.allow())
      else if (app.chat.running) await settle()
      else if (verb === 'continue' && lastMessage) await app.request('chat.continue', { chatId })
      else if (verb === 'retry' && lastMessage)
        await app.request('chat.resend', { chatId, eventId: lastMessage.id, text: 'Again' })
      else await app.send('Go \ud83d').then(settle)
    }
    remaining.length = 0
    await stop()
    await app.turn('Last')
    expect(api.refusals).toEqual([])
    expect(app.rows().at(-1).text).toBe('The end.')
    return api.requests.length
  } finally {
    await app.close()
    await api.close()
    scratch.remove()
  }
}

test('no history draws a 400, and the next message always works', { timeout: 300_000 }, async () => {
  let requests = 0
  const game = [
    fc.array(answer, { minLength: 20, maxLength: 30 }),
    fc.array(move, { minLength: 30, maxLength: 60 }),
  ] as const
  await fc.assert(
    fc.asyncProperty(...game, async (answers, moves) => void (requests += await play(answers, moves))),
    { seed: 5, numRuns: 25, endOnFailure: true, timeout: 60_000 },
  )
  expect(requests).toBeGreaterThan(250)
})
