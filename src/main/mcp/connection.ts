// One connection to a server, from its handshake to its end. Loaded on first use, with the SDK.
import { Client, type Transport } from '@modelcontextprotocol/client'
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker'
import { untilAborted } from '../../shared/abort.ts'
import { mapStrings } from '../../shared/json.ts'
import type { ServerFacts } from '../../shared/servers.ts'
import { messageOf } from '../../shared/text.ts'
import type { SetAsideTool } from '../../shared/tools.ts'
import type { Launch } from '../config/launch.ts'
import type { Journal } from './journal.ts'
import type { Ending, Handshake, Link } from './link.ts'
import { openLocalLink } from './local-link.ts'
import type { OAuthOptions } from './oauth.ts'
import { createOffers, type ServerOffers } from './offers.ts'
import { notOffered } from './questions.ts'
import { openRemoteLink } from './remote-link.ts'
import { createToolCalls, type ToolCalls } from './tool-calls.ts'
import { sortTools } from './tool-list.ts'
import { wire } from './wire.ts'

const MAX_TOOLS = 10_000

export interface Connection extends ToolCalls {
  launch: Launch
  /** Waits for the new list, where the server has announced one or the last could not be had. */
  facts(): Promise<ServerFacts>
  offers: ServerOffers
  ended: Promise<Ending>
  explain: Link['explain']
  close(): Promise<void>
}

export interface ConnectionOptions {
  version: string
  log: Journal
  trace: Journal
  mask: (text: string) => string
  oauth: OAuthOptions
  signal: AbortSignal
  onFacts: (facts: ServerFacts) => void
  onOffersChanged: () => void
}

/** Tries the link's handshakes in turn, and reports the first one's failure if none works. */
async function greet<T>(
  link: Link,
  connect: (transport: Transport, mode: Handshake['mode']) => Promise<T>,
): Promise<T> {
  const errors: unknown[] = []
  for (const handshake of link.handshakes) {
    if (errors.length > 0 && !handshake.suits?.(errors[0])) continue
    try {
      return await connect(handshake.transport(), handshake.mode)
    } catch (error) {
      if (handshake.gotFurther?.(error)) throw error
      errors.push(error)
    }
  }
  throw errors[0]
}

async function establish(launch: Launch, link: Link, options: ConnectionOptions): Promise<Connection> {
  const { log, trace, signal } = options
  // The caller limits the time of the whole start.
  const patiently = { signal, timeout: 2 ** 31 - 1 }
  let listing = { size: 0, setAside: [] as SetAsideTool[], tooMany: new AbortController() }
  let facts: Promise<ServerFacts> | undefined
  let isStale = false
  let hasFailed = false

  function onToolPage(size: number, setAside: SetAsideTool[]): void {
    listing.setAside.push(...setAside)
    if ((listing.size += size) > MAX_TOOLS) listing.tooMany.abort()
  }

  async function list(timeout?: number): Promise<ServerFacts> {
    isStale = hasFailed = false
    listing = { size: 0, setAside: [], tooMany: new AbortController() }
    const { tooMany } = listing
    const listed = await client
      .listTools(undefined, { signal: tooMany.signal, timeout, cacheMode: 'bypass' })
      .catch((error: unknown) => {
        throw tooMany.signal.aborted ? new Error('It has more than 10,000 tools, the limit.') : error
      })
    const { tools, setAside } = sortTools(listed.tools)
    const can = client.getServerCapabilities()
    const server = client.getServerVersion()
    const fresh: ServerFacts = {
      protocol: client.getNegotiatedProtocolVersion() ?? '',
      title: server && `${server.title ?? server.name} ${server.version}`,
      instructions: client.getInstructions(),
      tools,
      setAside: [...listing.setAside, ...setAside],
      offers: { prompts: Boolean(can?.prompts), resources: Boolean(can?.resources) },
    }
    const masked = mapStrings(fresh, options.mask)
    options.onFacts(masked)
    return masked
  }

  function relist(): void {
    if (isStale || !facts) return
    isStale = true
    facts = facts.then(
      () => list(),
      () => list(),
    )
    facts.catch((error: unknown) => {
      hasFailed = true
      log.add({ source: 'app', text: `Its tools could not be listed: ${messageOf(error)}` })
    })
  }

  const { client, calls } = await greet(link, async (transport, mode) => {
    const on = (onChanged: () => void) => ({ autoRefresh: false, debounceMs: 0, onChanged })
    const candidate = new Client(
      { name: 'gatehouse', title: 'Gatehouse', version: options.version },
      {
        capabilities: {
          elicitation: { form: { applyDefaults: true }, url: {} },
          extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
        },
        versionNegotiation: { mode },
        jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
        listChanged: {
          tools: on(relist),
          prompts: on(options.onOffersChanged),
          resources: on(options.onOffersChanged),
        },
        listMaxPages: MAX_TOOLS,
        logger: { warn: (text: unknown) => log.add({ source: 'app', text: String(text) }) },
      },
    )
    const candidateCalls = createToolCalls(candidate, link)
    candidate.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
      log.add({ source: 'server', text: `${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}` }),
    )
    candidate.setNotificationHandler('notifications/resources/updated', options.onOffersChanged)
    candidate.fallbackRequestHandler = ({ method }) =>
      Promise.reject(Object.assign(new Error(notOffered(method)), { code: -32_601 }))
    await candidate.connect(wire(transport, { trace, onToolPage }), patiently)
    return { client: candidate, calls: candidateCalls }
  })
  link.onGreeted?.(client)
  // Some servers announce changes without having said that they would.
  client.setNotificationHandler('notifications/tools/list_changed', relist)
  const first = (facts = list(patiently.timeout))
  await first
  // What is on show may have changed while there was no connection, and a watched resource is no longer watched.
  options.onOffersChanged()

  const subscriptionLost = client.autoOpenedSubscription?.closed.then((): Ending => ({
    cause: 'Its stream of notifications ended.',
    restart: true,
  }))
  return {
    ...calls,
    launch,
    facts() {
      if (hasFailed) relist()
      return facts ?? first
    },
    offers: createOffers(client),
    ended: launch.kind === 'remote' && subscriptionLost ? Promise.race([link.ended, subscriptionLost]) : link.ended,
    explain: (error) => link.explain(error),
    async close() {
      await link.close()
      await client.close()
    },
  }
}

export async function openConnection(launch: Launch, options: ConnectionOptions): Promise<Connection> {
  const { signal } = options
  signal.throwIfAborted()
  const link = launch.kind === 'local' ? openLocalLink(launch, options.log) : openRemoteLink(launch, options.oauth)
  try {
    return await untilAborted(establish(launch, link, options), signal)
  } catch (error) {
    const explained: unknown = signal.aborted ? signal.reason : await link.explain(error)
    await link.close()
    throw explained
  }
}
