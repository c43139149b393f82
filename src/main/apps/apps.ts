// The apps that are open. Which chat and server each belongs to is read from the log, and never told by the window.
import { randomUUID } from 'node:crypto'
import { type AppCallAnswer, type AppDomains, type OpenedApp, originsIn } from '../../shared/apps.ts'
import { type JsonObject, mapStrings } from '../../shared/json.ts'
import { digest } from '../config/digest.ts'
import type { Connection } from '../mcp/connection.ts'
import type { Services } from '../services.ts'
import { type Caller, createCaller } from './caller.ts'
import { NO_DOMAINS, readDomains } from './domains.ts'
import type { AppFrame } from './frames.ts'
import { findAppCall, pageIn } from './source.ts'

export interface Apps {
  open(chatId: string, callId: string): Promise<OpenedApp>
  /** Gives the address for its frame. The choice about its domains is remembered. */
  show(id: string, withDomains: boolean): Promise<string>
  ping(id: string): Promise<void>
  call(id: string, tool: string, args: JsonObject): Promise<AppCallAnswer>
  letAsk(id: string): void
  /** Reads a resource of its server, or lists them. */
  read(id: string, uri?: string): Promise<JsonObject>
  close(id: string): void
}

interface App {
  server: string
  html: string
  domains: AppDomains
  /** Stands for this server, as it is configured now, reaching just these domains. */
  consent: string
  caller: Caller
  closed: AbortController
  frame?: AppFrame
}

export function createApps(services: Services): Apps {
  const { host, storage, servers, mask, quitting } = services
  const apps = new Map<string, App>()
  /** They outlive their apps, so that reopening a chat does not ask again what was rejected. */
  const callers = new Map<string, Caller>()
  const consents = (): string[] => host.stateFile.store.appConsents ?? []

  function get(id: string): App {
    const app = apps.get(id)
    if (!app) throw new Error('This app is closed.')
    return app
  }

  async function ask<T>(server: string, work: (connection: Connection) => Promise<T>): Promise<T> {
    const explained = (connection: Connection): Promise<T> =>
      work(connection).catch(async (error: unknown) => Promise.reject(await connection.explain(error)))
    return mapStrings(await servers.get(server).use(explained, quitting), mask)
  }

  function callerFor(chatId: string, server: string): Caller {
    const key = `${chatId} ${server}`
    const caller = callers.get(key) ?? createCaller(services, chatId, server)
    callers.set(key, caller)
    return caller
  }

  function close(id: string): void {
    apps.get(id)?.closed.abort()
    apps.get(id)?.frame?.close()
    apps.delete(id)
  }

  return {
    async open(chatId, callId) {
      const { server, uri, args, result } = mapStrings(findAppCall(storage, chatId, callId), mask)
      const { html, csp, launch } = await ask(server, async ({ offers, launch: { digest: launch } }) => ({
        ...pageIn(await offers.read(uri)),
        launch,
      }))
      const { domains, ignored } = readDomains(csp)
      const consent = digest([server, launch, domains])
      const id = randomUUID()
      apps.set(id, { server, html, domains, consent, caller: callerFor(chatId, server), closed: new AbortController() })
      const isAccepted = originsIn(domains).length === 0 || consents().includes(consent)
      return { id, server, domains, ignored, isAccepted, args, result, hostVersion: host.version }
    },
    async show(id, withDomains) {
      const app = get(id)
      const { html, domains, consent } = app
      if (originsIn(domains).length > 0 && consents().includes(consent) !== withDomains) {
        const appConsents = withDomains ? [...consents(), consent] : consents().filter((other) => other !== consent)
        host.stateFile.store = { ...host.stateFile.store, appConsents }
      }
      const frame = await host.serveApp({ html, domains: withDomains ? domains : NO_DOMAINS, onGone: () => close(id) })
      app.frame?.close()
      app.frame = frame
      if (app.closed.signal.aborted) frame.close()
      return frame.url
    },
    ping: async (id) => get(id).frame?.ping(),
    async call(id, tool, args) {
      const { caller, closed } = get(id)
      const result = await caller.call(tool, args, closed.signal)
      return { result, isSilenced: caller.isSilenced() }
    },
    letAsk: (id) => get(id).caller.letAsk(),
    read: (id, uri) =>
      ask(get(id).server, async ({ offers }) =>
        uri ? offers.read(uri) : { resources: (await offers.list()).resources.filter((one) => !one.variables.length) },
      ),
    close,
  }
}
