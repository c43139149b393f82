// Puts a call to the user, and makes the grant or the block that they chose.
import type { Decision } from '../../shared/calls.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Answer } from '../../shared/pending.ts'
import type { RuleDraft } from '../../shared/rules.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import type { Inbox } from './inbox.ts'
import type { Verdict } from './policy.ts'
import type { CallRequest } from './request.ts'
import type { Rules, Subject } from './rules.ts'

export interface Case {
  subject: Subject
  tool: ToolDefinition
  args: JsonObject
  /** The policy's verdict as of now. */
  judge(): Verdict
}

export interface Consent {
  decision: Extract<Decision, { kind: 'allowed' | 'rejected' }>
  edited?: JsonObject
}

/** Gives nothing where a rule that was made meanwhile has settled the question. */
export async function askConsent(
  request: CallRequest,
  shown: Case,
  { warning, lapsed }: Extract<Verdict, { effect: 'ask' }>,
  { inbox, rules }: { inbox: Inbox; rules: Rules },
): Promise<Consent | undefined> {
  const { origin, chatId, callId, server, place } = request
  const { subject, tool, args } = shown

  function addRule(rule: RuleDraft, effect: RuleDraft['effect']): void {
    rules.save({ ...rule, effect, server }, subject)
  }

  function accept(answer: Answer<'approval'>): void {
    if (answer.choice === 'reject') return answer.block && addRule(answer.block, 'deny')
    const check = answer.args && checkAgainstSchema(tool.inputSchema, answer.args)
    if (check?.kind === 'invalid') throw new Error(check.problems)
    const { grant } = answer
    if (typeof grant === 'object') addRule(grant, 'allow')
    if (grant === 'renew' && lapsed) rules.renew(lapsed, subject, tool)
    if (grant === 'chat' && chatId) {
      const { id } =
        rules.all().find((rule) => rule.chatId === chatId && rule.server === server && rule.tool === tool.name) ?? {}
      rules.save({ id, effect: 'allow', server, tool: tool.name, conditions: [], chatId }, subject)
    }
  }

  const changes = lapsed && rules.changesSince(lapsed, subject, tool)
  const { position, stepSize } = place
  const settled = new AbortController()
  let isAnswered = false
  const stopListening = rules.onChange(() => !isAnswered && shown.judge().effect !== 'ask' && settled.abort())
  try {
    const answer = await inbox.ask(
      { kind: 'approval', origin, chatId, callId, server, tool, args, position, stepSize, warning, changes },
      AbortSignal.any([request.signal, settled.signal]),
      (given) => {
        accept(given)
        isAnswered = true
      },
    )
    if (answer.choice === 'reject') return { decision: { kind: 'rejected', reason: answer.reason.trim() } }
    const renewed = lapsed?.chatId ? 'chat' : 'always'
    const scope = typeof answer.grant === 'object' ? 'always' : answer.grant === 'renew' ? renewed : answer.grant
    return { decision: { kind: 'allowed', scope }, edited: answer.args }
  } catch (error) {
    if (settled.signal.aborted) return undefined
    throw error
  } finally {
    stopListening()
  }
}
