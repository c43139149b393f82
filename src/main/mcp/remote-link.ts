import {
  extractWWWAuthenticateParams,
  type FetchLike,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import { untilAborted } from '../../shared/abort.ts'
import { rootCause } from '../../shared/text.ts'
import type { RemoteLaunch } from '../config/launch.ts'
import {
  type Ending,
  type Handshake,
  type Link,
  MAX_MESSAGE_BYTES,
  NotSent,
  SessionLost,
  SignInNeeded,
  TOO_LARGE,
} from './link.ts'
import { createOAuth, type OAuthOptions } from './oauth.ts'

const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|Connect Timeout|certificate|altnames/i

function causeOfKind<T>(error: unknown, kind: new (...args: never[]) => T): T | undefined {
  if (error instanceof kind) return error
  return error instanceof Error ? causeOfKind(error.cause, kind) : undefined
}

const statusOf = (error: unknown): number => causeOfKind(error, SdkHttpError)?.status ?? 0

/** Fails a body in which one message is too large. In an event stream, a blank line ends a message. */
function withSizeLimit(response: Response): Response {
  if (!response.body) return response
  const isStream = response.headers.get('content-type')?.includes('event-stream')
  let size = 0
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_MESSAGE_BYTES) throw new Error(TOO_LARGE)
      if (isStream && /\n\r?\n/.test(Buffer.from(chunk).toString('latin1'))) size = 0
      controller.enqueue(chunk)
    },
  })
  return new Response(response.body.pipeThrough(limit), response)
}

/** What a response says when it is not MCP at all. */
function surpriseIn(response: Response, url: URL): string | undefined {
  const target = URL.parse(response.headers.get('location') ?? '', url.href)
  if (target && target.origin !== url.origin) {
    return `It redirects to another origin, ${target.origin}, which was not followed. If you trust that address, enter it instead.`
  }
  if (response.status < 500 && response.headers.get('content-type')?.includes('text/html')) {
    return `It answers with a web page (HTTP ${response.status}), not with MCP. Look for an address that ends in /mcp or /sse.`
  }
  return undefined
}

export function openRemoteLink(launch: RemoteLaunch, options: OAuthOptions): Link {
  const { url, headers } = launch
  const oauth = createOAuth(launch, options)
  const hasOwnAuthorization = new Headers(headers).has('authorization')
  const ending = Promise.withResolvers<Ending>()
  const transports: Transport[] = []
  /** What the first refused request came to. The SDK's own error for it may have lost the cause. */
  let refusal: Error | undefined
  let isGreeted = false

  async function authorized(target: string | URL, init: RequestInit = {}, refreshed = false): Promise<Response> {
    if (new URL(target).origin !== url.origin) throw new NotSent('It asked for a request to another origin.')
    const token = hasOwnAuthorization ? undefined : oauth.token()
    const sent = new Headers(init.headers)
    if (token) sent.set('authorization', `Bearer ${token}`)
    const response = await options.fetch(target, { ...init, headers: sent, redirect: 'manual' })
    const { status } = response

    if ((status === 404 || status === 400) && sent.has('mcp-session-id') && init.method === 'POST') {
      if (status === 404 || /session/i.test(await response.clone().text()))
        throw new SessionLost('It forgot its session.')
    }
    if (status !== 401 && status !== 403) return response
    const challenge = extractWWWAuthenticateParams(response)
    if (status === 403 && challenge.error !== 'insufficient_scope') return response
    await response.body?.cancel()
    if (hasOwnAuthorization) throw new NotSent(`It refused the Authorization header (HTTP ${status}). Check the token.`)
    if (status === 401 && !refreshed && (await oauth.refresh(token, challenge))) return authorized(target, init, true)
    if (!token) await oauth.checkOffered(challenge)
    throw new SignInNeeded(challenge)
  }

  const fetch: FetchLike = async (target, init) => {
    try {
      const response = await authorized(target, init)
      const surprise = surpriseIn(response, url)
      if (surprise) refusal ??= new Error(surprise)
      return withSizeLimit(response)
    } catch (error) {
      if (error instanceof NotSent) refusal = error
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
      const known = causeOfKind(error, NotSent) ?? (isGreeted ? undefined : refusal)
      if (known) return known
      const cause = rootCause(error)
      if (NEVER_CONNECTED.test(cause)) return new NotSent(`${url.host} could not be reached: ${cause}`)
      return new Error(statusOf(error) ? `It answered HTTP ${statusOf(error)}. ${cause.slice(0, 500)}` : cause)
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
