import { describe, expect, test } from 'vitest'
import { BUNDLED_SERVERS } from '../../src/main/config/built-in.ts'
import { KINDS, sendJson } from '../fixtures/remote-server.ts'
import { reply } from '../stand-in/index.ts'
import { setUpRemote } from '../support/remote.ts'
import { officialServer } from '../support/scratch.ts'
import { setUp } from '../support/setup.ts'

const offerChanges = (app) => app.updates.filter(({ topic }) => topic === 'offers').length

describe.each(KINDS)('a %s server', (kind) => {
  const server = 'remote'

  /** An older server drops what it announces before the client's stream is open. */
  async function announce(app, remote, what, isNoticed = (before) => offerChanges(app) > before) {
    const before = offerChanges(app)
    await expect.poll(() => remote.announce(what).then(() => isNoticed(before))).toBe(true)
  }

  test('changes its lists live', async () => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    remote.tools = ['newer']
    await announce(app, remote, 'tools', async () => (await app.remote()).tools[0].name === 'newer')
    remote.prompts = ['part']
    await announce(app, remote, 'prompts')
    remote.resources = { 'memo://two': 'Second' }
    await announce(app, remote, 'resources')
    expect(await app.request('offers.list', { server })).toMatchObject({
      prompts: [{ name: 'part' }],
      resources: [{ uri: 'memo://two' }],
    })
  })

  test('reports a change to the resource on show, also after a restart', async () => {
    const { connect, remote } = await setUpRemote(kind)
    const app = await connect()
    const uri = 'memo://one'
    const preview = async () => (await app.request('offers.read', { server, uri }))[0].text
    const subscriptions = () =>
      remote.requests.filter(({ body, text }) => /subscri/.test(body?.method) && text.includes(uri))
    expect(await preview()).toContain('First')
    remote.resources[uri] = 'Changed'
    await announce(app, remote, uri)
    expect(await preview()).toContain('Changed')
    expect(subscriptions()).toHaveLength(1)

    await remote.stop()
    await expect.poll(async () => (await app.remote()).state).not.toBe('running')
    const before = offerChanges(app)
    await remote.start()
    await app.until(() => offerChanges(app) > before)
    await preview()
    expect(subscriptions()).toHaveLength(2)
  })

  test('writes to its log', async () => {
    const app = await (await setUpRemote(kind)).connect()
    await app.call('log', { level: 'warning', data: { disk: 'low' } })
    await expect
      .poll(() => app.request('server.journal', { server, which: 'log', query: 'disk', limit: 9 }))
      .toMatchObject([{ source: 'server', text: 'warning: {"disk":"low"}' }])
  })
})

test('a template that cannot be read leaves the other offers alone', async () => {
  const { connect, remote } = await setUpRemote('legacy')
  const resourceTemplates = ['memo://{open', 'memo://{id}'].map((uriTemplate) => ({ name: 'memo', uriTemplate }))
  remote.intercept = ({ body }, response) =>
    body?.method === 'resources/templates/list' &&
    sendJson(response, 200, { jsonrpc: '2.0', id: body.id, result: { resourceTemplates } })
  const { resources } = await (await connect()).request('offers.list', { server: 'remote' })
  expect(resources.map(({ uri }) => uri)).toEqual(['memo://one', 'memo://{id}'])
})

test("the docs server's documents and prompt are completed, attached and sent", async () => {
  const { open, api } = await setUp()
  const app = await open({ docs: BUNDLED_SERVERS.docs })
  const where = { server: 'docs', chatId: app.chat.id }
  const { prompts, resources } = await app.request('offers.list', where)
  expect(prompts).toMatchObject([{ name: 'review', arguments: [{ name: 'name', required: true }] }])
  expect(resources).toContainEqual(expect.objectContaining({ uri: 'docs:///estimate.md', variables: [] }))
  for (const target of [
    { type: 'ref/prompt', name: 'review' },
    { type: 'ref/resource', uri: 'docs:///{name}' },
  ]) {
    const completions = await app.request('offers.complete', { ...where, target, name: 'name', values: { name: 'es' } })
    expect(completions).toEqual(['estimate.md'])
  }
  const read = (name) => app.request('offers.read', { ...where, uri: 'docs:///{name}', values: { name } })
  expect(await read('estimate.md')).toMatchObject([{ text: expect.stringContaining('Testing: two weeks') }])
  await expect(read('../servers.json')).rejects.toThrow('no document named "../servers.json"')

  const draft = await app.request('offers.prompt', { ...where, name: 'review', values: { name: 'estimate.md' } })
  api.script(reply('Fine.'))
  await app.turn(draft.text, draft.attachments)
  expect(JSON.stringify(api.requests[0].messages)).toMatch(/(?=.*Review estimate\.md)(?=.*Testing: two weeks)/)
})

test("the everything server's completions follow earlier arguments, and all its resources can be attached", async () => {
  const app = await (await setUp()).open({ everything: officialServer('everything', 'stdio') })
  const where = { server: 'everything', chatId: app.chat.id }
  const target = { type: 'ref/prompt', name: 'completable-prompt' }
  const values = { department: 'Engineering', name: 'A' }
  expect(await app.request('offers.complete', { ...where, target, name: 'name', values })).toEqual(['Alice'])
  for (const { uri, variables } of (await app.request('offers.list', where)).resources) {
    const filled = variables.length > 0 ? { [variables[0]]: '1' } : undefined
    expect(await app.request('offers.read', { ...where, uri, values: filled })).not.toEqual([])
  }
})
