import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { KINDS, sendJson } from '../fixtures/remote-server.ts'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { setUpRemote, textOf } from '../support/remote.ts'
import { ROOT } from '../support/scratch.ts'
import { setUp } from '../support/setup.ts'

const SCHEMA = {
  type: 'object',
  properties: { seats: { type: 'integer', minimum: 1 }, window: { type: 'boolean', default: true } },
  required: ['seats'],
}
const ADDRESS = 'https://pay.example/order?id=7'
const elicit = (params) => ({ request: { method: 'elicitation/create', params } })
const form = (message = 'How many?', requestedSchema = SCHEMA) => elicit({ mode: 'form', message, requestedSchema })
const visit = (url = ADDRESS) => elicit({ mode: 'url', message: 'Pay there.', url, elicitationId: 'one' })

/** The 2026 SDK will not send what a client cannot take, so this answers in its place. */
function askRegardless(remote) {
  remote.intercept = ({ body }, response) =>
    body?.method === 'tools/call' &&
    sendJson(response, 200, {
      jsonrpc: '2.0',
      id: body.id,
      result: { resultType: 'input_required', inputRequests: { only: body.params.arguments.request } },
    })
}

describe.each(KINDS)('a %s server', (kind) => {
  test('asks in the chat that called it, under one approval and with the same arguments', async () => {
    const { connect, api, remote } = await setUpRemote(kind)
    const app = await connect()
    api.script(reply(call('remote__ask', form('Proposed'))), reply('Booked.'))
    await app.send('Book')
    const { callId } = await app.allow('once', form())
    expect(await app.asked()).toMatchObject({ server: 'remote', chatId: app.chat.id, callId, schema: SCHEMA })
    await expect(app.answer({ action: 'accept', content: { seats: 0 } })).rejects.toThrow(/seats/)
    await app.answer({ action: 'accept', content: { seats: 2 } })
    await app.idle()
    expect(JSON.parse(textOf(app.results()[0]))).toEqual({
      action: 'accept',
      content: { seats: 2, window: true },
    })
    expect(remote.calls().map((params) => params.arguments)).toEqual(kind === 'modern' ? [form(), form()] : [form()])
    expect(await app.record()).toHaveLength(1)
    expect(app.updates.filter(({ type }) => type === 'progress')).toEqual([])
  })

  test.each(['decline', 'cancel'])('is told of a %s, and gets nothing that was typed', async (action) => {
    const app = await (await setUpRemote(kind)).connect()
    for (const args of [form(), visit()]) {
      const { result } = await app.start('ask', args)
      await app.answer({ action, content: { seats: 2 } })
      expect(JSON.parse((await result).text)).toEqual({ action })
    }
  })

  test('has the whole address shown, and opens nothing by itself', async () => {
    const { connect, remote } = await setUpRemote(kind)
    const opened = []
    const app = await connect({}, { openBrowser: async (url) => opened.push(url) })
    const { result } = await app.start('ask', visit())
    expect(await app.answer({ action: 'accept' })).toMatchObject({ url: ADDRESS, message: 'Pay there.' })
    if (kind === 'modern') {
      expect((await app.asked()).message).toBe('Continue when you have finished on pay.example.')
      expect(remote.calls()).toHaveLength(1)
      await app.answer({ action: 'accept' })
    }
    expect((await result).text).toBe('{"action":"accept"}')
    expect(opened).toEqual([])
  })

  test('waits for the user longer than its time limit', async () => {
    const app = await (await setUpRemote(kind)).connect({ toolTimeoutSeconds: 2 })
    const { result } = await app.start('ask', form())
    await app.asked()
    // A call that began later runs out of time first.
    expect((await app.call('hang')).text).toContain('no progress for 2 s')
    await app.answer({ action: 'accept', content: { seats: 1 } })
    expect((await result).outcome).toBe('ok')
  })

  test('has its question withdrawn by Stop', async () => {
    const { connect, api } = await setUpRemote(kind)
    const app = await connect()
    api.script(reply(call('remote__ask', form())))
    await app.send('Book')
    await app.allow()
    await app.asked()
    await app.request('chat.stop', { chatId: app.chat.id })
    await app.idle()
    expect(app.pending).toEqual([])
    expect(app.results()).toMatchObject([{ outcome: 'cancelled' }])
  })

  test.each([
    [
      'a form that lacks a required field',
      form('?', { ...SCHEMA, required: ['date'] }),
      /requires .+date.+ no such field/,
    ],
    [
      'a form with a nested field',
      form('?', { type: 'object', properties: { trip: { type: 'object' } } }),
      /form cannot be shown: .+trip.+ is no valid/,
    ],
    ['a file', visit('file:///notes.txt'), /Only an http or https address/],
    ['roots', { request: { method: 'roots/list' } }, /does not offer roots\/list.*deprecated/],
    [
      'sampling',
      { request: { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } } },
      /does not offer sampling\/createMessage.*deprecated/,
    ],
  ])('that asks for %s gets an error that says why', async (_what, args, words) => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    if (kind === 'modern') askRegardless(remote)
    expect(await (await app.start('ask', args)).result).toEqual({
      outcome: kind === 'modern' ? 'error' : 'ok',
      text: expect.stringMatching(words),
    })
  })
})

test.each(['modern', 'legacy'])("a %s server's question goes to its own chat, not the latest", async (kind) => {
  const { connect, api, remote } = await setUpRemote(kind)
  const app = await connect()
  remote.intercept = async ({ body }) => {
    if (body?.params?.name === 'ask') await expect.poll(() => remote.calls().length).toBeGreaterThan(1)
  }
  api.script(reply(call('remote__ask', form())), reply(call('remote__hang')))
  const first = app.chat.id
  await app.send('Book')
  await app.allow()
  await expect.poll(() => remote.calls()).toHaveLength(1)
  await app.request('chat.new')
  await app.send('Wait')
  await app.allow()
  expect(app.chat.id).not.toBe(first)
  expect(await app.asked()).toMatchObject({ kind: 'elicitation', chatId: first })
})

test('a call that needs a visit first is sent again only when the user is back', async () => {
  const { connect, remote } = await setUpRemote('legacy')
  const app = await connect()
  const { result } = await app.start('visit', { url: ADDRESS })
  expect(await app.answer({ action: 'accept' })).toMatchObject({ url: ADDRESS })
  await app.asked()
  expect(remote.calls()).toHaveLength(1)
  remote.isVisited = true
  await app.answer({ action: 'accept' })
  expect((await result).text).toBe('"visited"')
  expect(remote.calls().map((params) => params.arguments)).toEqual([{ url: ADDRESS }, { url: ADDRESS }])
})

test("a question from a prompt is refused, and does not turn up in a running call's place", async () => {
  const { connect, remote } = await setUpRemote()
  const app = await connect()
  const running = await app.start('hang')
  await expect.poll(() => remote.calls()).toHaveLength(1)
  const result = { resultType: 'input_required', inputRequests: { only: form().request } }
  remote.intercept = ({ body }, response) => sendJson(response, 200, { jsonrpc: '2.0', id: body.id, result })
  const prompt = app.request('offers.prompt', { server: 'remote', chatId: app.chat.id, name: 'greet', values: {} })
  await expect(prompt).rejects.toThrow('only during a tool call')
  await app.request('call.cancel', { callId: 'call-1' })
  expect((await running.result).outcome).toBe('cancelled')
})

test('a local server asks in the chat too', async () => {
  const { open, api, fixture } = await setUp()
  const app = await open({ local: fixture({ tools: ['ask'] }) })
  api.script(reply(call('local__ask', form().request)), reply('Booked.'))
  await app.send('Book')
  await app.allow()
  expect(await app.answer({ action: 'decline' })).toMatchObject({ server: 'local', chatId: app.chat.id })
  await app.idle()
  expect(toolResults(api.requests[1])[0].text).toBe('{"action":"decline"}')
})

test("a local server of the 2026 revision asks in the call's own place, not the latest call's", async () => {
  const config = { command: process.execPath, args: [join(ROOT, 'test/fixtures/asking-server.ts')] }
  const app = await (await setUp()).open({ local: config })
  const start = (tool, args) => app.request('server.try', { server: 'local', callId: tool, tool, args })
  const asking = start('ask', form())
  await app.allow()
  const releasing = start('release', {})
  await app.allow()
  expect(await Promise.race([app.answer({ action: 'decline' }), asking])).toMatchObject({ callId: 'ask' })
  expect(textOf(await asking)).toBe('{"action":"decline"}')
  expect(await app.request('server.facts', { server: 'local' })).toMatchObject({ protocol: '2026-07-28' })
  await app.request('call.cancel', { callId: 'release' })
  await releasing
})
