import {
  extractWWWAuthenticateParams,
  type FetchLike,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import { ZodError } from 'zod'
import { untilAborted } from '../../shared/abort.ts'
import { messageOf, rootCause, shorten } from '../../shared/text.ts'
import type { RemoteLaunch } from '../config/launch.ts'
import { type Ending, type Handshake, type Link, NotSent, SessionLost, SignInNeeded, TOO_LARGE } from './link.ts'
import { createOAuth, type OAuthOptions } from './oauth.ts'
import { reach } from './reach.ts'

/** Statuses that turn a request away. After any other, a gateway may have passed it on. */
const REFUSALS = [403, 404, 405, 413, 429]

function causeOfKind<T>(error: unknown, kind: new (...args: never[]) => T): T | undefined {
  if (error instanceof kind) return error
  return error instanceof Error ? causeOfKind(error.cause, kind) : undefined
}

/** The HTTP answer behind an error. The SSE transport has it only in words. */
function answerIn(error: unknown): { status: number; text: string } {
  const http = causeOfKind(error, SdkHttpError)
  if (http) return { status: http.status, text: typeof http.data.text === 'string' ? http.data.text : '' }
  const [, status = 0, text = ''] = /^Error POSTing to endpoint \(HTTP (\d+)\): (.*)/s.exec(messageOf(error)) ?? []
  return { status: Number(status), text }
}

const statusOf = (error: unknown): number => answerIn(error).status

function describe(error: unknown): Error {
  if (causeOfKind(error, ZodError)) return new Error('It answers with JSON, but not with MCP.')
  const { status, text } = answerIn(error)
  if (!status) return new Error(rootCause(error))
  const message = `It answered HTTP ${status}. ${/^\s*</.test(text) ? '' : shorten(text, 500)}`.trim()
  return REFUSALS.includes(status) ? new NotSent(message) : new Error(message)
}

function checkRedirect({ status, headers }: Response, url: URL): void {
  const target = status >= 300 && status < 400 && URL.parse(headers.get('location') ?? '', url.href)
  if (!target || target.origin === url.origin) return
  throw new Error(
    `It redirects to another origin, ${target.origin}, which was not followed. If you trust that address, enter it instead.`,
  )
}

function webPageIn({ status, headers }: Response): Error | undefined {
  if (status >= 500 || !headers.get('content-type')?.includes('text/html')) return undefined
  return new Error(
    `It answers with a web page (HTTP ${status}), not with MCP. Look for an address that ends in /mcp or /sse.`,
  )
}

/** For a failure that follows a refusal, which leaves no doubt that the request was not taken. */
function notSent(error: unknown): never {
  throw new NotSent(messageOf(error))
}

/** The protocol asks for a 404, but many servers answer 400. */
async function isSessionLost(response: Response): Promise<boolean> {
  return response.status === 404 || (response.status === 400 && /session/i.test(await response.clone().text()))
}

export function openRemoteLink(launch: RemoteLaunch, options: OAuthOptions): Link {
  const { url, headers } = launch
  const oauth = createOAuth(launch, options)
  const hasOwnAuthorization = new Headers(headers).has('authorization')
  const ending = Promise.withResolvers<Ending>()
  const transports: Transport[] = []
  /** What the handshake's last request came to. The SDK's own error for it may have lost the cause. */
  let lastSurprise: unknown
  let isGreeted = false
  let isFlooded = false

  function onTooLarge(): void {
    isFlooded = true
    // Left open, the transport would resume the stream, and get the same message again.
    void transports.at(-1)?.close()
    ending.resolve({ cause: TOO_LARGE, restart: false })
  }

  async function send(target: URL, init: RequestInit, mayRefresh = true): Promise<Response> {
    if (target.origin !== url.origin) throw new NotSent('It asked for a request to another origin.')
    const token = hasOwnAuthorization ? undefined : oauth.token()
    const sent = new Headers(init.headers)
    if (token) sent.set('authorization', `Bearer ${token}`)
    const response = await reach(options.fetch, target, { ...init, headers: sent }, onTooLarge)
    const { status } = response

    checkRedirect(response, url)
    const hasSession = sent.has('mcp-session-id') || transports.at(-1) instanceof SSEClientTransport
    if (init.method === 'POST' && hasSession && (await isSessionLost(response))) {
      throw new SessionLost('It forgot its session.')
    }
    if (status !== 401 && status !== 403) return response
    const challenge = extractWWWAuthenticateParams(response)
    if (status === 403 && challenge.error !== 'insufficient_scope') return response
    await response.body?.cancel()
    if (hasOwnAuthorization) throw new NotSent(`It refused the Authorization header (HTTP ${status}). Check the token.`)
    if (!token) await oauth.checkOffered(challenge).catch(notSent)
    if (status === 401 && mayRefresh && (await oauth.refresh(token, challenge).catch(notSent))) {
      return send(target, init, false)
    }
    // Connecting again finds out whether the whole server now needs a sign-in, or only this request.
    if (status === 401 && token) ending.resolve({ cause: 'Its sign-in has lapsed.', restart: true })
    throw new SignInNeeded(challenge)
  }

  const fetch: FetchLike = async (target, init = {}) => {
    try {
      const response = await send(new URL(target), init)
      lastSurprise = webPageIn(response)
      return response
    } catch (error) {
      lastSurprise = error
      throw error
    }
  }

  function track<T extends Transport>(transport: T): T {
    transports.push(transport)
    return transport
  }
  const transportOptions = { fetch, requestInit: { headers } }
  const http = (): Transport => track(new StreamableHTTPClientTransport(url, transportOptions))
  const sse = (): Transport => track(new SSEClientTransport(url, transportOptions))
  const overHttp: Handshake[] = [
    { transport: http, mode: 'auto' },
    // Some older servers fail on the probe.
    { transport: http, mode: 'legacy', suits: (error) => statusOf(error) >= 500 },
  ]
  const overSse: Handshake = {
    transport: sse,
    mode: 'legacy',
    suits: (error) => [400, 404, 405].includes(statusOf(error)),
    gotFurther: (error) => !(error instanceof SseError),
  }

  return {
    handshakes: { http: overHttp, sse: [overSse], either: [...overHttp, overSse] }[launch.transport ?? 'either'],
    ended: ending.promise,
    onGreeted(client) {
      isGreeted = true
      client.onerror = (error) => {
        // An SSE session lives as long as its stream.
        if (error instanceof SseError) void client.close()
        else if (!error.message.startsWith('Maximum reconnection attempts')) return
        ending.resolve({ cause: 'The connection to it was lost.', restart: true })
      }
    },
    async explain(error) {
      if (isFlooded) return new Error(TOO_LARGE)
      if (!isGreeted && lastSurprise instanceof Error) return lastSurprise
      return causeOfKind(error, NotSent) ?? describe(error)
    },
    async close() {
      const last = transports.at(-1)
      if (last instanceof StreamableHTTPClientTransport) {
        await untilAborted(last.terminateSession(), AbortSignal.timeout(500)).catch(() => {})
      }
      await Promise.all(transports.map((transport) => transport.close()))
    },
  }
}
