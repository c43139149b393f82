import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { accept, allowRecovery, answer, type Memory } from './conversation.ts'
import { ApiError, notFound, refuse } from './errors.ts'
import { defaultModels, findModel, pageOfModels, type Models } from './models.ts'
import { newId, type ErrorReply, type Reply, type Request } from './script.ts'
import { INVALID_SIGNATURE } from './signatures.ts'
import { now, stream, type Timing } from './stream.ts'

const MAX_REQUEST_BYTES = 128_000_000

type Responder = (request: Request) => Reply | Promise<Reply>

type Options = {
  key?: string
  /** With `'none'` there is no Models API, and any id names a plain model. */
  models?: Models
  /** Answers whenever the script is empty. */
  respond?: Responder
}

export type StandIn = {
  url: string
  key: string
  /** Queues replies, one for each accepted request. */
  script: (...replies: (Reply | Responder)[]) => void
  /** The bodies that passed every check, including those that got a scripted error. */
  requests: Request[]
  /** One for each of `requests`. */
  timings: Timing[]
  /** The message of every 400 and 413 that was not scripted. */
  refusals: string[]
  /** Those of every HTTP request. */
  headers: IncomingHttpHeaders[]
  close: () => Promise<void>
}

export async function startStandIn(options: Options = {}): Promise<StandIn> {
  const { key = 'sk-test-made-up-key-0001', models = defaultModels, respond } = options
  const queue: (Reply | Responder)[] = []
  const memory: Memory = { callsWithThinking: new Set(), pausedTurns: new Set(), cachedPrefixes: new Set() }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const startedAt = now()
    const { headers, method } = request
    api.headers.push(headers)
    response.setHeader('request-id', newId('req'))
    if (headers.authorization !== `Bearer ${key}` && headers['x-api-key'] !== key) {
      throw new ApiError(401, 'authentication_error', 'Invalid API key')
    }
    if (!headers['anthropic-version']) refuse('anthropic-version: header is required')

    const { pathname, searchParams } = new URL(request.url!, api.url)
    if (method === 'POST' && pathname === '/v1/messages') return createMessage(request, response, startedAt)
    if (method !== 'GET' || models === 'none') notFound('Not found')
    if (pathname === '/v1/models') return sendJson(response, 200, pageOfModels(models, searchParams))
    const id = /^\/v1\/models\/(.+)$/.exec(pathname)?.[1] ?? notFound('Not found')
    sendJson(response, 200, findModel(models, decodeURIComponent(id)))
  }

  async function createMessage(request: IncomingMessage, response: ServerResponse, startedAt: number): Promise<void> {
    const chunks: Buffer[] = await request.toArray()
    const bytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0)
    const timing = { startedAt, receivedAt: now(), lastDeltaAt: 0, endedAt: 0, bytes }
    if (bytes > MAX_REQUEST_BYTES) throw new ApiError(413, 'request_too_large', 'Request exceeds the maximum size')

    const body = parseJson(Buffer.concat(chunks).toString()) as Request
    const accepted = accept(body, models, memory)
    const next = queue.shift() ?? respond ?? refuse('nothing scripted')
    api.requests.push(body)
    api.timings.push(timing)

    const reply = typeof next === 'function' ? await next(body) : next
    if ('status' in reply) {
      if (reply.message.includes(INVALID_SIGNATURE)) allowRecovery(accepted.turns, memory)
      sendError(response, reply)
    } else if (!response.destroyed) {
      await stream(response, reply, answer(accepted, reply, memory), timing)
    }
    timing.endedAt = now()
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => {
      if (response.destroyed && !(error instanceof ApiError)) return
      // A script that throws is noted too, and with a status that the SDK does not retry.
      const failure =
        error instanceof ApiError ? error : new ApiError(400, 'api_error', `script failed: ${String(error)}`)
      if (failure.status === 400 || failure.status === 413) api.refusals.push(failure.message)
      if (response.headersSent) response.destroy()
      else sendError(response, failure)
    })
  })
  // Closing an idle connection just as the client reuses it would show up as a stray retry.
  server.keepAliveTimeout = 0
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const api: StandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key,
    script: (...replies) => void queue.push(...replies),
    requests: [],
    timings: [],
    refusals: [],
    headers: [],
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
  return api
}

function parseJson(source: string): unknown {
  const rejectLoneSurrogates = (key: string, value: unknown): unknown => {
    if (key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed())) return value
    throw new Error('lone surrogate in string')
  }
  try {
    // A lone surrogate can only arrive as an escape, so most bodies skip the slow reviver.
    return JSON.parse(source, /\\ud[89a-f]/i.test(source) ? rejectLoneSurrogates : undefined)
  } catch (error) {
    refuse(`The request body is not valid JSON: ${(error as Error).message}`)
  }
}

function sendError(response: ServerResponse, { status, type, message, headers, body }: ErrorReply): void {
  const request_id = response.getHeader('request-id')
  sendJson(response, status, { type: 'error', error: { type, message, ...body }, request_id }, headers)
}

function sendJson(response: ServerResponse, status: number, body: object, headers?: Record<string, string>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}
