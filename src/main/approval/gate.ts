// The one way to a server's tool, whoever asks.
import type { CallToolResult } from '@modelcontextprotocol/client'
import { type CallAddress, callKey, type CallResult, textResult } from '../../shared/calls.ts'
import type { ChatEvent } from '../../shared/chat-events.ts'
import { mapStrings } from '../../shared/json.ts'
import type { Answer, ElicitationRequest } from '../../shared/pending.ts'
import { describeRule } from '../../shared/rule-wording.ts'
import { DEFAULT_TOOL_SECONDS } from '../../shared/servers.ts'
import { messageOf } from '../../shared/text.ts'
import type { Publish } from '../../shared/updates.ts'
import { MASKED_IN_RESULTS } from '../config/masker.ts'
import type { Vault } from '../config/vault.ts'
import type { ToolAnswer } from '../mcp/tool-calls.ts'
import type { Intake } from '../model/intake.ts'
import type { Storage } from '../storage/storage.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import { type Case, type CaseOptions, withLiveTool } from './case.ts'
import { clear, type Clearance } from './clearance.ts'
import type { CallRequest } from './request.ts'

export interface GateResult {
  result: CallResult
  /** As the server sent it, with secrets masked. Absent where there is none, or it was held for review. */
  raw?: CallToolResult
}

export interface Gate {
  /** Throws only when the call cannot be recorded. A call whose decision is not recorded does not run. */
  call(request: CallRequest): Promise<GateResult>
  /** Stops one call, and leaves the rest of its turn alone. */
  cancel(call: CallAddress): void
  /** How many calls a server is working on. */
  running(): number
}

interface GateOptions extends CaseOptions {
  storage: Storage
  vault: Vault
  intake: Intake
  publish: Publish
}

export function createGate(options: GateOptions): Gate {
  const { servers, rules, inbox, storage, vault, intake, publish } = options
  const underWay = new Map<AbortController, string>()
  let running = 0
  const masked = <T>(value: T, shortest?: number): T => mapStrings(value, (text) => vault.mask(text, shortest))

  const whyNot = (error: unknown, { signal }: CallRequest): string =>
    signal.aborted
      ? 'The user stopped this call before it ran.'
      : `This call was not run. ${vault.mask(messageOf(error))}`

  async function send(request: CallRequest, cleared: Case): Promise<ToolAnswer> {
    const { chatId, callId, signal } = request

    const elicit = (question: ElicitationRequest, withdrawn: AbortSignal): Promise<Answer<'elicitation'>> =>
      inbox.ask({ ...question, server: request.server, chatId, callId }, withdrawn, ({ action, content = {} }) => {
        const check =
          action === 'accept' && 'schema' in question ? checkAgainstSchema(question.schema, content) : undefined
        if (check?.kind === 'invalid') throw new Error(check.problems)
      })

    const rulesBefore = rules.all()
    try {
      return await withLiveTool(request, options, ({ subject, tool, identity }, connection) => {
        // After a sign-in or a lost session, time has passed, and this is another connection than the one judged.
        if (identity !== cleared.identity) throw new Error('The tool changed after it was allowed.')
        if (rules.all() !== rulesBefore && cleared.judge().effect === 'deny') {
          throw new Error('A rule that the user has made since blocks it.')
        }
        signal.throwIfAborted()
        return connection.call(tool, cleared.args, {
          signal,
          timeoutSeconds: subject.config.toolTimeoutSeconds ?? DEFAULT_TOOL_SECONDS,
          onProgress: (progress) => publish({ type: 'progress', chatId, callId, progress: masked(progress) }),
          elicit,
        })
      })
    } catch (error) {
      return { outcome: 'not-run', text: whyNot(error, request) }
    }
  }

  async function run(request: CallRequest, cleared: Case): Promise<GateResult> {
    const startedAt = performance.now()
    running++
    const answer = await send(request, cleared)
    running--
    const durationMs = performance.now() - startedAt
    if (!('result' in answer)) {
      return {
        result: { outcome: answer.outcome, parts: intake.fromText(vault.mask(answer.text), request), durationMs },
      }
    }
    const raw = masked(answer.result, MASKED_IN_RESULTS)
    const outcome = raw.isError ? 'error' : 'ok'
    if (request.origin === 'app') return { raw, result: { outcome, parts: [], durationMs } }
    const uri = request.origin === 'model' ? cleared.tool.ui?.resourceUri : undefined
    const keepRaw = (): string =>
      storage.files.keep(request.chatId, 'result', 'application/json', Buffer.from(JSON.stringify(raw))).id
    const app = uri ? { uri, resultFile: keepRaw() } : undefined
    return { raw, result: { outcome, parts: await intake.fromResult(raw, request), durationMs, app } }
  }

  function isReviewed({ origin, server }: CallRequest): boolean {
    return origin === 'model' && servers.all().some((each) => each.name === server && each.entry().config.reviewResults)
  }

  async function pass(request: CallRequest): Promise<GateResult> {
    const { origin, chatId, callId, server, tool, signal } = request
    const log = request.log ?? ((_event: ChatEvent, also?: () => void): void => also?.())

    const undecided = (error: unknown): Clearance => ({
      decision: { kind: 'undecided' },
      refusal: whyNot(error, request),
    })
    const clearance = request.refusal ? undecided(request.refusal) : await clear(request, options).catch(undecided)
    const wasReviewed = isReviewed(request)
    const { decision, edited } = masked({ decision: clearance.decision, edited: clearance.edited })
    const rule = clearance.rule && describeRule(clearance.rule)
    const line = { origin, chatId, callId, server, tool, proposed: masked(request.args), edited, decision, rule }
    let recordId = 0
    // Not even a power cut may leave a call that ran with no trace, since it could then run again.
    storage.durably(() =>
      log({ type: 'decision', callId, server, tool, decision, edited }, () => (recordId = storage.record.add(line))),
    )
    request.place.seen()

    const isRefused = 'refusal' in clearance
    const { result, raw } = isRefused
      ? { result: textResult('not-run', vault.mask(clearance.refusal, MASKED_IN_RESULTS).toWellFormed()) }
      : await run(request, clearance.cleared)
    const held = !isRefused && result.outcome !== 'cancelled' && (wasReviewed || isReviewed(request))
    log({ type: 'result', callId, ...result, held }, () => storage.record.finish(recordId, result))
    publish({ type: 'changed', topic: 'record' })
    if (!held) return { result, raw }

    const review = await inbox
      .ask({ kind: 'review', server, chatId, callId, tool, result }, signal)
      .catch(() => undefined)
    if (review?.release) log({ type: 'released', callId })
    return { result }
  }

  return {
    async call(request) {
      const own = new AbortController()
      underWay.set(own, callKey(request))
      try {
        // The copy is what is shown and what runs, whatever the caller does with its own.
        return await pass({
          ...request,
          args: structuredClone(request.args),
          signal: AbortSignal.any([request.signal, own.signal]),
        })
      } finally {
        underWay.delete(own)
        request.place.leave()
      }
    },
    running: () => running,
    cancel: (call) => underWay.forEach((key, controller) => key === callKey(call) && controller.abort()),
  }
}
