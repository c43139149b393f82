// Stands between the SDK and a transport. It keeps the trace, and keeps one bad part from failing a whole answer.
import { AsyncResource } from 'node:async_hooks'
import { isSpecType, type JSONRPCMessage, specTypeSchemas, type Transport } from '@modelcontextprotocol/client'
import { isDeeperThan, isObject, type JsonObject } from '../../shared/json.ts'
import { shorten } from '../../shared/text.ts'
import type { SetAsideTool } from '../../shared/tools.ts'
import type { Journal } from './journal.ts'
import { MAX_MESSAGE_DEPTH, TOO_DEEP } from './link.ts'

/** The code of an error that stands in for an answer which was lost or could not be read. */
export const NO_ANSWER = -31_999

/** Each block or tool is checked by itself, and millions fit in one message. */
const MAX_PARTS = 100_000
const isTooLong = (parts: unknown): boolean => Array.isArray(parts) && parts.length > MAX_PARTS

interface WireOptions {
  trace: Journal
  /** Told of each page of a tool list: how many tools it had, and which of them were taken out. */
  onToolPage: (size: number, setAside: SetAsideTool[]) => void
}

function faultOf(tool: unknown): SetAsideTool | undefined {
  const [issue] = specTypeSchemas.Tool['~standard'].validate(tool).issues ?? []
  if (!issue) return undefined
  const path = issue.path?.map((step) => String(typeof step === 'object' ? step.key : step)).join('.')
  const name = isObject(tool) && typeof tool.name === 'string' ? tool.name : '(no name)'
  return { name, reason: `Its definition breaks the protocol${path ? ` at ${path}` : ''}. ${issue.message}.` }
}

function asContent(block: unknown): unknown {
  if (isSpecType.ContentBlock(block)) return block
  return { type: 'text', text: `[The server sent content that breaks the protocol: ${JSON.stringify(block)}]` }
}

export function wire(inner: Transport, { trace, onToolPage }: WireOptions): Transport {
  const open = new Map<unknown, { method: string; sentAt: number; context: AsyncResource }>()

  function mend(method: string, result: JsonObject): JsonObject {
    if (method === 'tools/call' && Array.isArray(result.content))
      return { ...result, content: result.content.map(asContent) }
    if (method !== 'tools/list' || !Array.isArray(result.tools)) return result
    const faults = result.tools.map(faultOf)
    onToolPage(
      faults.length,
      faults.filter((fault) => fault !== undefined),
    )
    return { ...result, tools: result.tools.filter((_tool, index) => !faults[index]) }
  }

  function fail(id: string | number, message: string): void {
    if (open.has(id)) receive({ jsonrpc: '2.0', id, error: { code: NO_ANSWER, message } })
  }

  function receive(message: JSONRPCMessage): void {
    const id = 'id' in message ? message.id : undefined
    const request = 'method' in message ? undefined : open.get(id)
    if (isDeeperThan(message, MAX_MESSAGE_DEPTH)) return request && id !== undefined ? fail(id, TOO_DEEP) : undefined
    const text = JSON.stringify(message)
    const method = 'method' in message ? String(message.method) : request?.method
    trace.add({ source: 'received', text, method, durationMs: request && performance.now() - request.sentAt })
    if (!request || id === undefined) return outer.onmessage?.(message)

    const result: unknown = 'result' in message ? message.result : undefined
    if (!isObject(result) && !isSpecType.JSONRPCErrorResponse(message)) {
      return fail(id, `Its answer breaks the protocol: ${shorten(text, 20_000)}`)
    }
    if (isObject(result) && [result.content, result.tools].some(isTooLong)) {
      return fail(id, 'Its answer has more than 100,000 parts, the limit.')
    }
    open.delete(id)
    const answer: JSONRPCMessage = isObject(result)
      ? { jsonrpc: '2.0', id, result: mend(request.method, result) }
      : message
    request.context.runInAsyncScope(() => outer.onmessage?.(answer))
  }

  const outer: Transport = {
    hasPerRequestStream: inner.hasPerRequestStream,
    get sessionId() {
      return inner.sessionId
    },
    setProtocolVersion: (version) => inner.setProtocolVersion?.(version),
    start: () => inner.start(),
    close: () => inner.close(),
    async send(message, options) {
      const method = 'method' in message ? message.method : undefined
      trace.add({ source: 'sent', text: JSON.stringify(message), method })
      if (method === 'notifications/cancelled' && 'params' in message) open.delete(message.params?.requestId)
      if (!method || !('id' in message) || message.id === undefined) return inner.send(message, options)
      const { id } = message
      // An answer may hold a question, which finds its call by the async context. A pipe has none of its own.
      open.set(id, { method, sentAt: performance.now(), context: new AsyncResource('request') })
      const onRequestStreamEnd =
        options?.onRequestStreamEnd ?? (() => fail(id, 'The connection ended before it answered.'))
      await inner.send(message, { ...options, onRequestStreamEnd }).catch((error: unknown) => {
        open.delete(id)
        throw error
      })
    },
  }
  inner.onmessage = receive
  inner.onclose = () => outer.onclose?.()
  inner.onerror = (error) => outer.onerror?.(error)
  return outer
}
