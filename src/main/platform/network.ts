// Node's fetch, with the system's proxy and certificates. Electron's own fetch would bring both, but it cannot show
// a redirect without following it, and Chromium sends a request again by itself when a kept connection is reset.
import { getCACertificates, setDefaultCACertificates } from 'node:tls'
import { type Session, session } from 'electron'
import { Agent, type Dispatcher, ProxyAgent } from 'undici'

/** A tool may work for long before it answers. The callers have time limits of their own. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 }
const ROUTE_LIFE_MS = 30_000
const PROXY_SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS: 'socks5', SOCKS5: 'socks5' }

const dispatchers = new Map<string, Dispatcher>()
const routes = new Map<string, { dispatcher: Promise<Dispatcher>; until: number }>()
let trustsSystem = false
let router: Session | undefined

/** For when the default session no longer has the system's proxy. */
export function routeBy(other: Session): void {
  router = other
}

async function findRoute(origin: string): Promise<Dispatcher> {
  const [route = 'DIRECT'] = (await (router ?? session.defaultSession).resolveProxy(origin)).split(';')
  const [kind = '', address] = route.trim().split(' ')
  const scheme = PROXY_SCHEMES[kind]
  // Many proxies open a tunnel only for https, so plain http is handed to them as it is.
  const dispatcher =
    dispatchers.get(route) ??
    (scheme ? new ProxyAgent({ ...PATIENT, uri: `${scheme}://${address}`, proxyTunnel: false }) : new Agent(PATIENT))
  dispatchers.set(route, dispatcher)
  return dispatcher
}

export async function systemFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const { origin, protocol } = new URL(input instanceof Request ? input.url : input)
  if (protocol === 'https:' && !trustsSystem) {
    setDefaultCACertificates([...getCACertificates('default'), ...getCACertificates('system')])
    trustsSystem = true
  }
  let route = routes.get(origin)
  if (!route || route.until < Date.now())
    routes.set(origin, (route = { dispatcher: findRoute(origin), until: Date.now() + ROUTE_LIFE_MS }))
  return fetch(input, { ...init, dispatcher: await route.dispatcher } as RequestInit)
}
