import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { call, model, rawCall, reply, thinking, toolResults } from '../stand-in/index.ts'
import { imageBlock, png } from '../support/images.ts'
import { setUp } from '../support/setup.ts'

const names = (request) => request.tools.map(({ name }) => name)
const outputId = (request) => /id "(\w+)"/.exec(JSON.stringify(request.messages).replaceAll('\\"', '"'))[1]

/** What the model is told when a tool gives this result. */
async function told(result) {
  const { api, open, fixture } = await setUp()
  const app = await open({ a: fixture({ tools: ['give'], result }) })
  api.script(reply(call('a__give', {})), reply('Done.'))
  await app.turn()
  return { ...toolResults(api.requests[1])[0], parts: app.results()[0].parts, app }
}

describe('any tool', () => {
  test('every name is usable, and the server gets its own names and keys back', async () => {
    const { api, open, fixture } = await setUp()
    const inputSchema = { type: 'object', properties: { 'filter[état]': { type: 'string' } } }
    const tools = ['a.b', 'a_b', 'x'.repeat(128)]
    const server = fixture({ tools: tools.map((name) => ({ name, inputSchema })) })
    const app = await open({ 'Mes fichiers': server })
    const useAll = (request) =>
      request.tools
        .slice(0, 3)
        .map(({ name, input_schema }) => call(name, { [Object.keys(input_schema.properties)[0]]: 'v' }))
    api.script((request) => reply(...useAll(request)), reply('Done.'))
    await app.turn()
    expect(server.calls()).toEqual(tools.map((name) => ({ name, args: { 'filter[état]': 'v' } })))
  })

  test('a schema is adapted for the model and checked as it came, and a bad tool is set aside alone', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture({
      tools: [
        { name: 'either', inputSchema: { type: 'object', anyOf: [{ required: ['a'] }, { required: ['b'] }] } },
        { name: 'empty', inputSchema: {} },
        { name: 7 },
        { name: 'either' },
        { name: 'give', outputSchema: { $schema: 'http://json-schema.org/draft-07/schema#', type: 'object' } },
      ],
    })
    const app = await open({ a: server })
    api.script(
      reply(
        call('a__either', {}),
        call('a__either', { b: 1 }),
        call('a__give', { result: { content: [], structuredContent: { n: 1 } } }),
      ),
      reply('Done.'),
    )
    await app.turn()
    expect(toolResults(api.requests[1]).map(({ text }) => text)).toEqual([
      expect.stringContaining('do not fit'),
      '{"b":1}',
      '{"n":1}',
    ])
    expect((await app.request('server.facts', { server: 'a' })).setAside).toEqual([
      { name: 'empty', reason: expect.stringContaining('inputSchema.type') },
      { name: '(no name)', reason: expect.stringContaining('at name') },
      { name: 'either', reason: expect.stringContaining('same name') },
    ])
  })

  test.each([
    [() => call('a__place', { p: '{"x":1}' }), /p.*object/],
    [() => rawCall('a__place', '{"p": '), /could not be read/],
    [() => rawCall('a__place', '[1]'), /not a JSON object/],
    [() => rawCall('a__place', '{"id": 1234567890123456789}'), /1234567890123456789 is too large/],
    [() => call('a__nothing', {}), /no tool named "a__nothing"/],
  ])('the model is told what is wrong with a call, and the user is not asked: %#', async (makeCall, complaint) => {
    const { api, open, fixture } = await setUp()
    const inputSchema = {
      type: 'object',
      properties: { p: { $ref: '#/$defs/point' } },
      $defs: { point: { type: 'object' } },
    }
    const server = fixture({ tools: [{ name: 'place', inputSchema }] })
    const app = await open({ a: server })
    api.script(reply(makeCall()), reply('Sorry.'))
    await app.send('Go')
    await app.idle()
    expect(toolResults(api.requests[1])).toMatchObject([{ is_error: true, text: expect.stringMatching(complaint) }])
    expect(server.calls()).toEqual([])
  })
})

describe('any result', () => {
  test('a PNG labelled JPEG is corrected, and structured content beside it is passed on', async () => {
    const { content } = await told({ content: [imageBlock(png(4, 4), 'image/jpeg')], structuredContent: { width: 4 } })
    expect(content).toMatchObject([{ type: 'image', source: { media_type: 'image/png' } }, { text: '{"width":4}' }])
  })

  test.each([
    [
      'an SVG',
      imageBlock('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>', 'image/svg+xml'),
      'not a JPEG, PNG, GIF or WebP',
    ],
    ['an empty image', imageBlock(''), 'it is empty'],
    ['audio', { type: 'audio', data: 'UklGRg==', mimeType: 'audio/wav' }, 'audio/wav, 4 bytes'],
    [
      'an embedded text',
      { type: 'resource', resource: { uri: 'db://t', mimeType: 'application/json', text: '{"a":1}' } },
      'db://t:\n{"a":1}',
    ],
    [
      'an embedded file',
      { type: 'resource', resource: { uri: 'db://z', mimeType: 'application/zip', blob: 'UEs=' } },
      'db://z (application/zip',
    ],
    ['a link', { type: 'resource_link', uri: 'file:///a.txt', name: 'a.txt' }, 'file:///a.txt (a.txt)'],
    ['an unknown kind of content', { type: 'video', url: 'x' }, '"type":"video"'],
    ['a lone surrogate', { type: 'text', text: 'a\ud83db' }, 'a\ufffdb'],
    ['whitespace alone', { type: 'text', text: ' \n' }, 'returned nothing'],
  ])('%s reaches the model in words', async (_what, block, words) => {
    expect(await told({ content: [block] })).toMatchObject({ is_error: false, text: expect.stringContaining(words) })
  })

  test('an error with an image reaches the model as text, and the user sees the image', async () => {
    const { content, parts } = await told({ isError: true, content: [imageBlock(png(2, 2))] })
    expect(content).toEqual([{ type: 'text', text: expect.stringContaining('image/png') }])
    expect(parts).toMatchObject([{ type: 'image' }])
  })

  test('structured content that the text repeats is sent once', async () => {
    expect((await told({ content: [{ type: 'text', text: '{ "a": 1 }' }], structuredContent: { a: 1 } })).text).toBe(
      '{ "a": 1 }',
    )
  })

  test('50,000 characters go whole', async () => {
    expect((await told({ content: [{ type: 'text', text: 'x'.repeat(50_000) }] })).text).toHaveLength(50_000)
  })

  test('5 MB with an emoji at the cut gives a valid preview, and the rest can be paged, searched and saved', async () => {
    const { api, open, fixture } = await setUp()
    const app = await open({ a: fixture({ tools: ['long'] }) })
    api.script(
      reply(call('a__long', { size: 5_000_000, at: 49_499, insert: '😀needle' })),
      (request) =>
        reply(
          call('read_output', { id: outputId(request), offset: 49_499 }),
          call('read_output', { id: outputId(request), query: 'NEEDLE' }),
        ),
      reply('Done.'),
    )
    await app.turn()
    const [preview] = toolResults(api.requests[1])
    expect(preview.text).toMatch(/^x{49499}\n\n\[This is the first 49499 of 5000000/)
    const [page, search] = toolResults(api.requests[2])
    expect(page.text).toMatch(/^😀needlex+\n\n.*Read on with offset 98999/)
    expect(Math.max(preview.text.length, page.text.length)).toBeLessThanOrEqual(50_000)
    expect(search.text).toMatch(/^At 49501: x+😀needle/)
    const { id } = app.results()[0].parts[0].file
    expect(new TextDecoder().decode(await app.request('file.read', { id }))).toHaveLength(5_000_000)

    await app.request('chat.new')
    api.script(reply(call('read_output', { id })), reply('Done.'))
    await app.turn()
    expect(toolResults(api.requests[4])).toMatchObject([{ is_error: true, text: expect.stringContaining('no output') }])
  })

  test('progress keeps a call alive past its time limit, and silence ends it', async () => {
    const { api, open, fixture } = await setUp()
    const app = await open({ a: { ...fixture({ tools: ['progress', 'hang'] }).config, toolTimeoutSeconds: 2 } })
    api.script(reply(call('a__progress', { steps: 30, everyMs: 100 }), call('a__hang', {})), reply('Done.'))
    await app.turn()
    expect(app.updates.findLast(({ type }) => type === 'progress').progress).toEqual({
      done: 30,
      total: 31,
      message: 'working',
    })
    expect(toolResults(api.requests[1]).map(({ text }) => text)).toEqual([
      'done',
      expect.stringContaining('no progress for 2 s'),
    ])
  })

  test('one call can be cancelled alone', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture({ tools: ['hang', 'echo'] })
    const app = await open({ a: server })
    const hang = call('a__hang', {})
    api.script(reply(hang, call('a__echo', {})), reply('Done.'))
    const turn = app.turn()
    await expect.poll(server.calls).toHaveLength(1)
    await app.request('call.cancel', { chatId: app.chat.id, callId: hang.id })
    await turn
    expect(app.results().map(({ outcome }) => outcome)).toEqual(['cancelled', 'ok'])
  })
})

describe('any number of tools', () => {
  const tools = Array.from({ length: 300 }, (_, n) => ({
    name: n === 123 ? 'water_plants' : `tool_${n}`,
    description: `Number ${n}. ${'Filler words. '.repeat(150)}`,
  }))

  test.each([[undefined], [[model('claude-sonnet-5-6', { capabilities: null })]]])(
    'only found tools are sent, and they still ask: %#',
    async (models) => {
      const { api, open, fixture, scratch } = await setUp({ models })
      const app = await open({ garden: fixture({ tools }) })
      const find = () => reply(thinking('Look.'), call('find_tools', { query: 'water the plants' }))
      api.script(
        find(),
        find(),
        reply(thinking('Use.'), call('garden__water_plants', {})),
        reply('Done.'),
        reply('Again.'),
        reply('Changed.'),
      )
      await app.send('hi')
      expect((await app.allow()).tool.name).toBe('water_plants')
      await app.idle()
      expect(JSON.stringify(api.requests[0]).length).toBeLessThan(6000)
      expect(api.requests[0].system).toContain('garden (300 tools)')
      expect(names(api.requests[2])).toEqual(['find_tools', 'read_output', 'garden__water_plants'])

      await app.turn()
      expect(api.requests[4].tools).toEqual(api.requests[2].tools)
      await app.request('server.add', { name: 'late', config: scratch.fixture().config })
      await app.turn()
      expect(api.requests[5].system).toContain('late (1 tool)')
    },
  )
})

describe('a 400 is mended, with a note', () => {
  const refuse = (message) => ({ status: 400, type: 'invalid_request_error', message })

  test.each([
    ['tools.0.custom.input_schema: JSON schema is invalid', 'the tool a__give', 'a__give","description'],
    ['messages.2.content.0.tool_result.content.0.image.source: Could not process image', 'an image', 'base64'],
    ['Could not process image', 'an image', 'base64'],
    [
      'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.',
      'earlier thinking',
      'signature',
    ],
  ])('%s', async (message, what, trace) => {
    const { api, open, fixture } = await setUp()
    const app = await open({ a: fixture({ tools: ['give'], result: { content: [imageBlock(png(2, 2))] } }) })
    api.script(reply(thinking('Hm.'), call('a__give', {})), refuse(message), reply('Mended.'), reply('Still fine.'))
    await app.turn()
    await app.turn()
    expect(app.notices()[0].text).toContain(`The API refused ${what}`)
    expect(api.requests.map((request) => JSON.stringify(request).includes(trace)).slice(1)).toEqual([
      true,
      false,
      false,
    ])
    expect(app.rows().at(-1).text).toBe('Still fine.')
    // Without a tool, the signatures no longer fit, which is mended in its turn.
    expect(api.refusals.splice(0)).toHaveLength(message.startsWith('tools') ? 1 : 0)
  })

  test('a model that takes no images goes on without any, and the next model gets them', async () => {
    const { api, open } = await setUp({ respond: () => reply('Seen.') })
    const app = await open({})
    const attach = (name) => app.request('chat.attach', { chatId: app.chat.id, name, bytes: png(2, 2) })
    const images = (request) => request.messages[0].content.filter(({ type }) => type === 'image').length
    api.script({
      status: 500,
      type: 'server_error',
      message: 'image input is not supported - hint: provide the mmproj',
    })
    await app.turn('Look', [await attach('a.png'), await attach('b.png')])
    await app.request('settings.save', { model: 'claude-opus-5-6' })
    await app.turn()
    expect(api.requests.map(images)).toEqual([2, 0, 2])
  })
})

test('read-only neighbours run side by side, and any other call alone', async () => {
  const { api, open, fixture, scratch } = await setUp()
  const server = fixture({ tools: [{ name: 'wait', annotations: { readOnlyHint: true } }, 'echo'] })
  const app = await open({ a: server })
  await app.rule({ effect: 'allow', server: 'a' })
  const until = join(scratch.root, 'go')
  api.script(
    reply(
      call('a__wait', { until, n: 1 }),
      call('a__wait', { until, n: 2 }),
      call('a__echo', { n: 3 }),
      call('a__wait', { until, n: 4 }),
    ),
    reply('Done.'),
  )
  await app.send('Go')
  await expect.poll(server.calls).toHaveLength(2)
  scratch.write(until, '')
  await app.idle()
  const order = app.events.filter(({ type }) => type === 'decision' || type === 'result').map(({ type }) => type[0])
  expect(order.join('')).toBe('ddrrdrdr')
  expect(server.calls().map(({ args }) => args.n)).toEqual([1, 2, 3, 4])
})
