// Servers and their tools.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { call, reply } from '../../stand-in/index.ts'
import { list, seeded } from './random.ts'
import { sentence, word, words } from './text.ts'

const ECHO = {
  name: 'echo',
  description: 'Gives back its arguments.',
  inputSchema: {
    type: 'object',
    properties: { query: { type: 'string' }, path: { type: 'string' }, url: { type: 'string' } },
  },
}

export const echoArguments = (random, { home }) => ({
  query: words(random, 3, 8),
  path: join(home, 'project', `${word(random)}.md`),
  url: `https://example.com/${word(random)}`,
})

export const echoCall = (random, folder) => reply(call('work__echo', echoArguments(random, folder)))

/** Gives the folder one server, `work`, and gives its config. See test/fixtures/server.ts for the tools. */
export function addWorkServer(folder, config = folder.fixture({ tools: [ECHO, 'give'] }).config) {
  folder.setServers({ work: { ...config, startWithApp: true } })
  return config
}

/** Allows every tool of `work`, with one rule. */
export async function grantWork(window) {
  await window.serversRunning()
  await window.request('rules.save', { id: 'grant', rule: { effect: 'allow', server: 'work', conditions: [] } })
}

export function tools(random, count) {
  const property = () => [
    word(random),
    { type: random.pick(['string', 'number', 'boolean']), description: sentence(random) },
  ]
  return list(count, (index) => ({
    name: `${random.pick(['get', 'list', 'create', 'update', 'search'])}_${word(random)}_${index}`,
    description: list(random.between(1, 3), () => sentence(random)).join(' '),
    inputSchema: { type: 'object', properties: Object.fromEntries(list(random.between(1, 5), property)) },
  }))
}

/** Gives the folder so many servers, and gives all their tools. */
export function addServers(folder, count, toolsEach, config = {}) {
  const catalog = list(count, (index) => tools(seeded(`server ${index}`), toolsEach))
  const entry = (own, index) => [`server-${index}`, { ...folder.fixture({ tools: own }).config, ...config }]
  folder.setServers(Object.fromEntries(catalog.map(entry)))
  return catalog.flat()
}

/** A server with `echo` over streamable HTTP, on loopback. It does so little that the client's share shows. */
export async function startHttpServer() {
  const results = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'echo', version: '1.0.0' },
    }),
    'tools/list': () => ({ tools: [ECHO] }),
    'tools/call': (params) => ({ content: [{ type: 'text', text: JSON.stringify(params.arguments) }] }),
  }
  async function answer(request, response) {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method, params } = await json(request)
    if (id === undefined) return response.writeHead(202).end()
    const outcome = results[method]
      ? { result: results[method](params) }
      : { error: { code: -32601, message: 'Method not found' } }
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }))
  }
  const server = createServer((request, response) => void answer(request, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    config: { url: `http://127.0.0.1:${server.address().port}/mcp` },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  }
}
