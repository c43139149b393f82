import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startIssuer } from '../fixtures/issuer.ts'
import { KINDS, startRemote } from '../fixtures/remote-server.ts'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { forThisTest, setUpRemote } from '../support/remote.ts'

async function guarded(kind?) {
  const context = await setUpRemote(kind)
  return { ...context, issuer: await forThisTest(startIssuer(context.remote)) }
}

async function signedIn(kind?, config?) {
  const context = await guarded(kind)
  const app = await context.connect(config)
  await app.signIn()
  await expect.poll(async () => (await app.remote()).state).toBe('running')
  return { ...context, app }
}

describe.each(KINDS)('with a %s server', (kind) => {
  test('the browser opens only when asked, and the sign-in is kept as a secret across a restart', async () => {
    const { connect, issuer, remote, scratch } = await guarded(kind)
    const app = await connect({ headers: { 'X-Api-Key': 'made-up-header-secret' } })
    expect(await app.remote()).toMatchObject({ state: 'signed-out', signedIn: false })
    expect(issuer.to('/authorize')).toEqual([])
    await app.signIn()
    expect(Object.fromEntries(issuer.to('/authorize')[0].url.searchParams)).toMatchObject({
      code_challenge_method: 'S256',
      resource: remote.url,
      redirect_uri: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/callback$/),
    })
    expect((await app.call('echo', { tokens: issuer.issued })).outcome).toBe('ok')
    const shown = JSON.stringify(app.updates) + readFileSync(join(scratch.data, 'secrets.json'), 'utf8')
    expect(issuer.issued.filter((token) => shown.includes(token))).toEqual([])
    expect(issuer.requests.filter(({ headers }) => headers['x-api-key'] || headers.authorization)).toEqual([])

    expect(await (await connect()).remote()).toMatchObject({ state: 'running', signedIn: true })
    expect(issuer.to('/authorize')).toHaveLength(1)
  })

  test('three calls with an expired token share one refresh, each time', async () => {
    const { app, issuer, remote } = await signedIn(kind)
    await app.call('echo')
    for (const round of [1, 2]) {
      const before = remote.calls().length
      issuer.beforeToken = () => expect.poll(() => remote.calls().length).toBe(before + 3)
      issuer.expire()
      const results = await Promise.all([1, 2, 3].map((n) => app.call('echo', { n })))
      expect(results.map(({ text }) => text)).toEqual(['{"n":1}', '{"n":2}', '{"n":3}'])
      expect(issuer.refreshes()).toHaveLength(round)
    }
    expect(issuer.to('/authorize')).toHaveLength(1)
  })

  test('a sign-in that lapses is offered in the chat, and the approved call goes on', async () => {
    const { app, api, issuer } = await signedIn(kind)
    api.script(reply(call('remote__echo', { n: 1 })), reply('Done.'))
    await app.send('Echo')
    await app.asked()
    issuer.revoke()
    await app.allow()
    expect(await app.asked()).toMatchObject({ kind: 'sign-in', server: 'remote', chatId: app.chat.id })
    await expect.poll(async () => (await app.remote()).state).toBe('signed-out')
    await app.signIn()
    await app.idle()
    expect(toolResults(api.requests[1])).toMatchObject([{ is_error: false, text: '{"n":1}' }])
    expect(issuer.to('/register')).toHaveLength(1)
  })
})

test('a call is not run when its sign-in is skipped', async () => {
  const { app, issuer } = await signedIn()
  const { result } = await app.start('write')
  await app.answer({ signedIn: false })
  expect(await result).toMatchObject({ outcome: 'not-run', text: expect.stringContaining('sign in') })
  expect(issuer.to('/authorize')).toHaveLength(1)
})

test('a step-up asks for the old scopes and the new one', async () => {
  const { app, issuer } = await signedIn()
  const { result } = await app.start('write')
  expect(await app.asked()).toMatchObject({ kind: 'sign-in' })
  await app.signIn()
  expect((await result).outcome).toBe('ok')
  expect(issuer.to('/authorize').map(({ url }) => url.searchParams.get('scope'))).toEqual(['read', 'read write'])
})

test('signing out forgets the tokens', async () => {
  const { app, connect, remote } = await signedIn()
  await app.request('server.signOut', { server: 'remote' })
  await expect.poll(() => app.remote()).toMatchObject({ state: 'signed-out', signedIn: false })
  expect(await (await connect()).remote()).toMatchObject({ state: 'signed-out' })
  expect(remote.received('server/discover').at(-1).headers.authorization).toBeUndefined()
})

test('signing out during a refresh stays signed out', async () => {
  const { app, issuer } = await signedIn()
  issuer.beforeToken = () => app.request('server.signOut', { server: 'remote' })
  issuer.expire()
  await app.call('echo')
  await expect.poll(() => app.remote()).toMatchObject({ state: 'signed-out', signedIn: false })
  expect(issuer.refreshes()).toHaveLength(1)
})

test('an issuer that is down is named, and costs no sign-in', async () => {
  const { app, issuer } = await signedIn()
  await issuer.stop()
  issuer.expire()
  expect(await app.call('echo')).toMatchObject({
    outcome: 'not-run',
    text: expect.stringContaining(`could not be renewed. ${new URL(issuer.origin).host}`),
  })
  await issuer.start()
  expect((await app.call('echo')).outcome).toBe('ok')
})

test('a token does not follow its server to a new address', async () => {
  const { app } = await signedIn()
  const other = await forThisTest(startRemote())
  await app.change('remote', { url: other.url })
  expect((await app.call('echo')).outcome).toBe('ok')
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([])
})

test("a pre-registered client's secret does not follow its server to a new issuer", async () => {
  const oauth = { clientId: 'mine', clientSecret: 'made-up-client-secret' }
  const { app, issuer, remote } = await signedIn('modern', { oauth })
  expect(issuer.to('/register')).toEqual([])
  const newer = await forThisTest(startIssuer(remote))
  await expect(app.signIn()).rejects.toThrow(`moved from ${issuer.origin} to ${newer.origin}`)
  expect(newer.requests.map(({ url }) => url.pathname)).toEqual(['/.well-known/oauth-authorization-server'])
})

test('a closed tab is given up on, a wrong state is turned away, and the next sign-in works', async () => {
  const { connect } = await guarded()
  const opened = []
  const app = await connect({}, { openBrowser: async (url) => opened.push(new URL(url)) })
  const abandoned = app.signIn().catch(({ message }) => message)
  await expect.poll(() => opened).toHaveLength(1)
  expect((await fetch(`${opened[0].searchParams.get('redirect_uri')}?code=x&state=other`)).status).toBe(400)
  await app.request('server.cancelSignIn', { server: 'remote' })
  expect(await abandoned).toMatch(/not finished in the browser.*tab was closed/)

  const again = app.signIn()
  await expect.poll(() => opened).toHaveLength(2)
  expect(await (await fetch(opened[1])).text()).toContain('close this tab')
  await again
  expect((await app.call('echo')).outcome).toBe('ok')
})

test("a refusal in the browser is shown in the issuer's words", async () => {
  const { connect, issuer } = await guarded()
  issuer.refusal = { error: 'access_denied', error_description: 'Ask your administrator.' }
  await expect((await connect()).signIn()).rejects.toThrow('refused: Ask your administrator.')
})

test.each([
  ['has no PKCE', { code_challenge_methods_supported: undefined }, /PKCE/],
  ['leads to a file', { authorization_endpoint: 'file:///sign-in.html' }, /file:.*not https/],
  ['leads to plain http', { authorization_endpoint: 'http://192.0.2.1/authorize' }, /192\.0\.2\.1.*not https/],
  ['cannot register clients', { registration_endpoint: undefined }, /Edit the server.*client ID/],
])('a sign-in that %s opens no browser', async (_what, metadata, words) => {
  const { connect, issuer } = await guarded()
  issuer.metadata = metadata
  const opened = []
  const app = await connect({}, { openBrowser: async (url) => opened.push(url) })
  await expect(app.signIn()).rejects.toThrow(words)
  expect(opened).toEqual([])
})

test.each([
  ['https://192.0.2.1/mcp', 'https://10.0.0.1/about', /private address 10\.0\.0\.1/],
  ['https://192.0.2.1/mcp', 'https://[::ffff:10.0.0.1]/about', /private address/],
  ['https://192.0.2.1/mcp', 'http://127.0.0.1:1/about', /private address 127\.0\.0\.1/],
  ['http://192.0.2.1/mcp', 'http://192.0.2.1/about', /plain http to another computer/],
])('discovery from %s does not go to %s', async (url, about, words) => {
  const { connect } = await setUpRemote()
  const asked = new Set()
  // This connects to nothing.
  async function fetch(target) {
    asked.add(String(target))
    return new Response(null, { status: 401, headers: { 'www-authenticate': `Bearer resource_metadata="${about}"` } })
  }
  const app = await connect({ url }, { fetch })
  expect((await app.remote()).error).toMatch(words)
  expect([...asked]).toEqual([url])
})

test.each([
  ['blocked', (app) => app.rule({ effect: 'deny', server: 'remote' }), 'blocks it'],
  ['switched off', (app) => app.change('remote', { disabledTools: ['echo'] }), 'switched this tool off'],
])('an allowed call is not sent again if its tool was %s during the sign-in', async (_what, change, reason) => {
  const { app, issuer } = await signedIn()
  issuer.revoke()
  const { result } = await app.start('echo')
  expect((await app.asked()).kind).toBe('sign-in')
  await change(app)
  await app.signIn()
  expect(await result).toMatchObject({ outcome: 'not-run', text: expect.stringContaining(reason) })
})
