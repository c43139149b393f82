// The client that the suite starts: the app's core, used as a person would use it. They add the server, sign in when
// asked, try every tool, and open every prompt and resource.
import { openCore } from '../support/core.ts'
import { createScratch } from '../support/scratch.ts'

const server = 'suite'
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}')
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
}
const MAX_SIGN_INS = 3

const scratch = createScratch()
scratch.setServers({ [server]: { url: process.argv.at(-1), oauth } })
// The suite's authorization page redirects at once, back to the app.
const app = await openCore(scratch, undefined, { openBrowser: (url) => fetch(url) })
const signIn = () => app.request('server.signIn', { server })

async function connect() {
  for (let signIns = 0; ; signIns++) {
    try {
      return await app.request('offers.list', { server })
    } catch (error) {
      const { state } = await app.server(server)
      if (state === 'running') return { prompts: [], resources: [] }
      if (state !== 'signed-out' || signIns === MAX_SIGN_INS) throw error
      await signIn()
    }
  }
}

async function tryTool({ name, arguments: args }) {
  const answers = {
    approval: () => app.allow(),
    elicitation: () => app.answer({ action: 'accept', content: {} }),
    'sign-in': signIn,
  }
  const result = app.request('server.try', { server, callId: name, tool: name, args })
  for (;;) {
    const next = await Promise.race([result, app.asked()])
    if ('outcome' in next) return console.log(name, JSON.stringify(next))
    await answers[next.kind]()
  }
}

function exampleCall({ name, inputSchema: { properties = {}, required = [] } }) {
  const examples = { string: 'text', number: 2, integer: 2, boolean: true }
  return { name, arguments: Object.fromEntries(required.map((key) => [key, examples[properties[key].type]])) }
}

/** The suite gives a boolean as null, which the app refuses to send. It accepts one that is left out, too. */
const withoutNulls = (call) => JSON.parse(JSON.stringify(call, (_key, value) => value ?? undefined))

try {
  const { prompts, resources } = await connect()
  const { tools } = await app.request('server.facts', { server })
  for (const call of context.toolCalls?.map(withoutNulls) ?? tools.map(exampleCall)) await tryTool(call)
  for (const { uri } of resources) await app.request('offers.read', { server, uri })
  for (const { name } of prompts) await app.request('offers.prompt', { server, chatId: app.chat.id, name, values: {} })
} finally {
  await app.close()
  scratch.remove()
}
