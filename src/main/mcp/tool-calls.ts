// Runs calls on one connection: their time limits, their progress, and the questions that the server asks meanwhile.
import { AsyncLocalStorage } from 'node:async_hooks'
import {
  type CallToolResult,
  type Client,
  type ElicitRequestParams,
  type ElicitResult,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Tool,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client'
import type { Outcome, Progress } from '../../shared/calls.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { ElicitationRequest } from '../../shared/pending.ts'
import { messageOf } from '../../shared/text.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { type Link, NotSent, OUTCOME_UNKNOWN } from './link.ts'
import { checkFields, notOffered, putToUser } from './questions.ts'
import { NO_ANSWER } from './wire.ts'

export interface CallOptions {
  signal: AbortSignal
  timeoutSeconds: number
  onProgress: (progress: Progress) => void
  elicit: (request: ElicitationRequest, signal: AbortSignal) => Promise<ElicitResult>
}

export type ToolAnswer = { result: CallToolResult } | { outcome: Exclude<Outcome, 'ok'>; text: string }

export interface ToolCalls {
  /** Throws `NotSent` where the server surely did not take the call. */
  call(tool: ToolDefinition, args: JsonObject, options: CallOptions): Promise<ToolAnswer>
  /** Settles when no call is running. */
  idle(): Promise<unknown>
}

/** The SDK's own time limit cannot be paused, so it is set out of reach. */
const NEVER_MS = 2 ** 31 - 1
const MAX_URL_ROUNDS = 3
/** The server did answer, though with nothing that can be used. */
const ANSWERED = [SdkErrorCode.InvalidResult, SdkErrorCode.InputRequiredRoundsExceeded]
/** Made once, since an abort without a reason builds an error and its stack at the end of every call. */
const CALL_ENDED = new Error('The call has ended.')

type Ask = (params: ElicitRequestParams, signal: AbortSignal, resends: boolean) => Promise<ElicitResult>
const cause = new AsyncLocalStorage<Ask>()

export function createToolCalls(client: Client, link: Link): ToolCalls {
  const running = new Map<Ask, Promise<unknown>>()

  client.use('elicitation/create', (request, context, next) => {
    checkFields(request.params)
    return next(request, context)
  })
  client.setRequestHandler('elicitation/create', ({ params }, context) => {
    const isModern = client.getProtocolEra() === 'modern'
    const known = cause.getStore()
    // Over stdio or SSE before 2026, nothing ties a question to its call. The latest one is the best guess.
    const guess = isModern ? undefined : [...running.keys()].at(-1)
    const ask = known && running.has(known) ? known : guess
    if (!ask)
      throw new ProtocolError(-32_600, "Gatehouse puts a server's question to the user only during a tool call.")
    return ask(params, context.mcpReq.signal, isModern)
  })

  async function describeFailure(error: unknown): Promise<ToolAnswer> {
    if (error instanceof ProtocolError && error.code !== NO_ANSWER) return { outcome: 'error', text: error.message }
    if (error instanceof SdkError && ANSWERED.includes(error.code)) return { outcome: 'error', text: error.message }
    if (error instanceof SdkError && error.code === SdkErrorCode.CapabilityNotSupported) {
      return { outcome: 'error', text: notOffered((error.data as { method: string }).method) }
    }
    const explained = await link.explain(error)
    if (explained instanceof NotSent) throw explained
    return { outcome: 'unknown', text: `The server gave no answer. ${messageOf(explained)}\n${OUTCOME_UNKNOWN}` }
  }

  async function call(tool: ToolDefinition, args: JsonObject, options: CallOptions): Promise<ToolAnswer> {
    const silence = new AbortController()
    const finished = new AbortController()
    const signal = AbortSignal.any([options.signal, silence.signal])
    let questions = 0
    // The time that the user takes over a question does not count.
    const timer = setTimeout(() => questions === 0 && silence.abort(), options.timeoutSeconds * 1000)

    const ask: Ask = async (params, withdrawn, resends) => {
      const over = AbortSignal.any([signal, withdrawn, finished.signal])
      questions++
      try {
        return await putToUser(params, resends, (request) => options.elicit(request, over))
      } finally {
        questions--
        if (!finished.signal.aborted) timer.refresh()
      }
    }

    async function send(round: number): Promise<CallToolResult> {
      const _meta = client.getProtocolEra() === 'modern' ? { [LOG_LEVEL_META_KEY]: 'info' } : undefined
      try {
        return await client.callTool(
          { name: tool.name, arguments: args, _meta },
          {
            signal,
            timeout: NEVER_MS,
            // With no output schema: a result that breaks it is still the only account of what the tool did.
            toolDefinition: { name: tool.name, inputSchema: tool.inputSchema as Tool['inputSchema'] },
            onprogress({ progress, total, message }) {
              timer.refresh()
              // The SDK reports each round of questions as progress, in words meant for a programmer.
              if (message?.startsWith('Fulfilling input required')) return
              options.onProgress({ done: progress, total, message })
            },
          },
        )
      } catch (error) {
        // The server refused the call until the user has been to these addresses, and asks for it again then.
        if (!(error instanceof UrlElicitationRequiredError) || round === MAX_URL_ROUNDS) throw error
        for (const params of error.elicitations) if ((await ask(params, signal, true)).action !== 'accept') throw error
        return send(round + 1)
      }
    }

    const sending = cause.run(ask, send, 1)
    running.set(ask, sending)
    try {
      return { result: await sending }
    } catch (error) {
      if (options.signal.aborted) {
        return {
          outcome: 'cancelled',
          text: 'The user cancelled this call while it ran. It may have taken effect in part.',
        }
      }
      if (!silence.signal.aborted) return await describeFailure(error)
      const limit = `The tool reported no progress for ${options.timeoutSeconds} s, this server's limit, and was cancelled.`
      return { outcome: 'unknown', text: `${limit}\n${OUTCOME_UNKNOWN}` }
    } finally {
      clearTimeout(timer)
      finished.abort(CALL_ENDED)
      running.delete(ask)
    }
  }

  return { call, idle: () => Promise.allSettled(running.values()) }
}
