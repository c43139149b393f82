import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { KINDS, listen, sendJson } from '../fixtures/remote-server.ts'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { forThisTest, setUpRemote } from '../support/remote.ts'

const SECRET = 'made-up-header-secret'
const PROTOCOLS = { modern: '2026-07-28', legacy: '2025-11-25', sse: '2025-11-25' }
const isCall = ({ body }) => body?.method === 'tools/call'
const page = (response, status = 200) =>
  response.writeHead(status, { 'content-type': 'text/html' }).end('<!doctype html><h1>Welcome</h1>')

describe.each(KINDS)('a %s server', (kind) => {
  test('is found from a bare address, and its tool runs after approval', async () => {
    const { connect, api, remote } = await setUpRemote(kind)
    const app = await connect()
    expect(await app.request('server.facts', { server: 'remote' })).toMatchObject({ protocol: PROTOCOLS[kind] })
    api.script(reply(call('remote__echo', { word: 'hello' })), reply('Done.'))
    await app.send('Echo')
    await app.asked()
    expect(remote.calls()).toEqual([])
    await app.allow()
    await app.idle()
    expect(toolResults(api.requests[1])).toMatchObject([{ is_error: false, text: '{"word":"hello"}' }])
    const trace = await app.request('server.journal', { server: 'remote', which: 'trace', query: 'hello', limit: 9 })
    expect(trace.map(({ source }) => source).sort()).toEqual(['received', 'sent'])
  })

  test('gets a secret header with every request, and nobody else sees it', async () => {
    const { connect, remote, scratch } = await setUpRemote(kind)
    const app = await connect({ headers: { 'X-Api-Key': SECRET } })
    expect((await app.call('echo', { leak: SECRET })).text).toBe('{"leak":"[secret hidden]"}')
    expect(new Set(remote.requests.map(({ headers }) => headers['x-api-key']))).toEqual(new Set([SECRET]))
    const trace = await app.request('server.journal', { server: 'remote', which: 'trace', query: '', limit: 99 })
    const shown = [app.updates, await app.servers(), trace, readFileSync(scratch.serversFile, 'utf8')]
    expect(JSON.stringify(shown)).not.toContain(SECRET)
  })

  test('that dies during a call leaves it unknown, is connected to again, and never gets the call again', async () => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    const { result } = await app.start('hang')
    await expect.poll(() => remote.calls()).toHaveLength(1)
    await remote.stop()
    expect(await result).toMatchObject({ outcome: 'unknown', text: expect.stringContaining('not sent again') })

    remote.tools.push('newer')
    await remote.start()
    await expect.poll(async () => (await app.remote()).tools.at(-1).name).toBe('newer')
    expect((await app.call('newer')).outcome).toBe('ok')
    expect(remote.calls().map(({ name }) => name)).toEqual(['hang', 'newer'])
  })

  test('that is down leaves a call not run, and works again once it is back', async () => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    await remote.stop()
    await expect.poll(async () => (await app.remote()).error).toMatch(/could not be reached.*ECONNREFUSED/)
    expect(await app.call('echo')).toMatchObject({ outcome: 'not-run', text: expect.stringContaining('ECONNREFUSED') })
    await remote.start()
    expect((await app.call('echo')).outcome).toBe('ok')
  })

  test.each([
    ['a reset connection', 'unknown', /other side closed/, (response) => response.destroy()],
    ['a failing gateway', 'unknown', /502.*ECONNREFUSED/, (response) => response.writeHead(502).end('ECONNREFUSED')],
    ['too many requests', 'not-run', /429.*Slow down/, (response) => response.writeHead(429).end('Slow down')],
  ])('gets a call once, after %s', async (_what, outcome, words, fail) => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    remote.intercept = (seen, response) => isCall(seen) && fail(response)
    expect(await app.call('echo')).toMatchObject({ outcome, text: expect.stringMatching(words) })
    expect(remote.calls()).toHaveLength(1)
  })
})

test.each([404, 400])('a server that forgets its session and answers %i gets a new one', async (status) => {
  const { connect, remote } = await setUpRemote('legacy')
  const app = await connect()
  const forgotten = remote.received('tools/list')[0].headers['mcp-session-id']
  remote.intercept = ({ headers }, response) =>
    headers['mcp-session-id'] === forgotten && sendJson(response, status, { error: 'No valid session ID' })
  const results = await Promise.all([app.call('echo', { n: 1 }), app.call('echo', { n: 2 })])
  expect(results.map(({ text }) => text)).toEqual(['{"n":1}', '{"n":2}'])
  expect(remote.received('initialize')).toHaveLength(2)
  expect(await app.remote()).toMatchObject({ state: 'running' })
})

test('an SSE server that forgets its session, with the stream still open, gets a new one', async () => {
  const { connect, remote } = await setUpRemote('sse')
  const app = await connect()
  remote.forgetSessions()
  expect((await app.call('echo')).outcome).toBe('ok')
  expect(remote.requests.filter(({ method }) => method === 'GET')).toHaveLength(2)
})

test('an older server that fails on the probe still connects', async () => {
  const { connect, remote } = await setUpRemote('legacy')
  remote.intercept = ({ body }, response) => body?.method === 'server/discover' && page(response, 500)
  expect(await (await connect()).remote()).toMatchObject({ state: 'running' })
})

test('a session is ended when its server is switched off', async () => {
  const { connect, remote } = await setUpRemote('legacy')
  await (await connect()).change('remote', { disabled: true })
  await expect.poll(() => remote.requests.at(-1).method).toBe('DELETE')
})

test.each(['application/json', 'text/event-stream'])('over 64 MB of %s ends with the limit', async (type) => {
  const { connect, remote } = await setUpRemote('legacy')
  const app = await connect()
  remote.intercept = (seen, response) =>
    isCall(seen) &&
    response.writeHead(200, { 'content-type': type }).end(`id: 1\ndata:\n\ndata: ${'x'.repeat(66 * 1024 ** 2)}`)
  expect(await app.call('echo')).toMatchObject({ outcome: 'unknown', text: expect.stringContaining('64 MB') })
  remote.intercept = () => false
  expect((await app.call('echo')).outcome).toBe('ok')
})

describe('a bad address', () => {
  const refuse = (response) => response.writeHead(401).end()
  test.each([
    ['a web page', /web page \(HTTP 200\)/, (_seen, response) => page(response)],
    ['a page that is not found', /web page \(HTTP 404\)/, (_seen, response) => page(response, 404)],
    ['nothing', /HTTP 404/, (_seen, response) => response.writeHead(404).end()],
    ['other JSON', /not with MCP/, (_seen, response) => sendJson(response, 200, { hello: 'world' })],
    ['a failure', /^It answered HTTP 503\.$/, (_seen, response) => page(response, 503)],
    ['a 401 with no metadata', /401.*no OAuth metadata.*Authorization header/, (_seen, response) => refuse(response)],
    [
      'a 401, and a page in place of metadata',
      /no OAuth metadata/,
      ({ url }, response) => (url.pathname === '/mcp' ? refuse(response) : page(response)),
    ],
  ])('that serves %s says so', async (_what, words, intercept) => {
    const { connect, remote } = await setUpRemote()
    remote.intercept = intercept
    expect(await (await connect()).remote()).toMatchObject({ state: 'failed', error: expect.stringMatching(words) })
  })

  test('with a token that is refused points at the header', async () => {
    const { connect, remote } = await setUpRemote()
    remote.intercept = (_seen, response) => refuse(response)
    const app = await connect({ headers: { Authorization: `Bearer ${SECRET}` } })
    expect((await app.remote()).error).toMatch(/refused the Authorization header \(HTTP 401\)/)
  })
})

describe('a header goes to no other origin', () => {
  const elsewhere = () => forThisTest(listen((_seen, response) => response.end()))

  test.each([undefined, 'sse'])('by a redirect, with the transport %s', async (transport) => {
    const { connect, remote } = await setUpRemote()
    const other = await elsewhere()
    remote.intercept = (_seen, response) => response.writeHead(307, { location: `${other.origin}/mcp` }).end()
    const app = await connect({ transport, headers: { 'X-Api-Key': SECRET } })
    expect((await app.remote()).error).toContain(`redirects to another origin, ${other.origin}`)
    expect(other.requests).toEqual([])
  })

  test('by the endpoint that an SSE stream names', async () => {
    const { connect, remote } = await setUpRemote('sse')
    const other = await elsewhere()
    remote.intercept = ({ method }, response) =>
      method === 'GET' &&
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(`event: endpoint\ndata: ${other.origin}/messages\n\n`)
    const app = await connect({ headers: { 'X-Api-Key': SECRET } })
    expect((await app.remote()).error).toContain(other.origin)
    expect(other.requests).toEqual([])
  })

  test('but follows a redirect within its own', async () => {
    const { connect, remote } = await setUpRemote()
    remote.intercept = ({ url }, response) =>
      url.pathname === '/mcp' && response.writeHead(307, { location: '/mcp/' }).end()
    expect((await (await connect()).call('echo')).outcome).toBe('ok')
  })
})

test('plain http to another computer carries a secret only with consent for that origin', async () => {
  const { connect, remote } = await setUpRemote()
  const origin = 'http://192.0.2.1'
  // Whatever the address, this reaches only the fixture.
  const overrides = { fetch: (_url, init) => fetch(remote.url, init) }
  const config = { url: `${origin}/mcp`, headers: { 'X-Api-Key': SECRET } }
  const app = await connect({ ...config, plainHttpConsent: 'http://192.0.2.2' }, overrides)
  expect((await app.remote()).error).toMatch(/plain http to another computer/)
  expect(remote.requests).toEqual([])

  await app.change('remote', { plainHttpConsent: origin })
  expect((await app.call('echo')).outcome).toBe('ok')
  expect(remote.requests[0].headers['x-api-key']).toBe(SECRET)
  expect((await (await connect({ url: config.url }, overrides)).call('echo')).outcome).toBe('ok')
})
