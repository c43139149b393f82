// Puts a call to the user, and makes the grant or the block that they chose.
import type { Decision } from '../../shared/calls.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Answer } from '../../shared/pending.ts'
import type { Rule, RuleDraft } from '../../shared/rules.ts'
import { MASK } from '../../shared/text.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import type { Case, CaseOptions } from './case.ts'
import type { Doubt } from './policy.ts'
import type { CallRequest } from './request.ts'

interface Consent {
  decision: Extract<Decision, { kind: 'allowed' | 'rejected' }>
  edited?: JsonObject
}

const masksIn = (args: JsonObject): number => JSON.stringify(args).split(MASK).length - 1

/** Gives nothing where a rule that was made meanwhile has settled the question. */
export async function askConsent(
  request: CallRequest,
  shown: Case,
  { warning, lapsed }: Doubt,
  { inbox, rules }: CaseOptions,
): Promise<Consent | undefined> {
  const { origin, chatId, callId, server, place } = request
  const { subject, tool, args } = shown

  function addRule(rule: RuleDraft, effect: RuleDraft['effect']): void {
    rules.save({ ...rule, effect, server }, subject)
  }

  function grantForChat(): void {
    // The user has seen what the app does with the tool, which says nothing of what the model would.
    const grant = { effect: 'allow', server, tool: tool.name, chatId, appOnly: origin === 'app' || undefined } as const
    const isSame = (rule: Rule): boolean =>
      rule.conditions.length === 0 && Object.entries(grant).every(([key, value]) => rule[key as keyof Rule] === value)
    rules.save({ ...grant, conditions: [], id: rules.all().find(isSame)?.id }, subject)
  }

  function checkEdit(edited: JsonObject): void {
    const check = checkAgainstSchema(tool.inputSchema, edited)
    if (check.kind === 'invalid') throw new Error(check.problems)
    if (masksIn(edited) > masksIn(args)) {
      throw new Error(
        `${MASK} is shown in place of a secret, and would be sent as it is. Replace it, or undo the edit.`,
      )
    }
  }

  function accept(answer: Answer<'approval'>): void {
    if (answer.choice === 'reject') return answer.block && addRule(answer.block, 'deny')
    if (answer.args) checkEdit(answer.args)
    const { grant } = answer
    if (typeof grant === 'object') addRule(grant, 'allow')
    if (grant === 'renew' && lapsed) rules.renew(lapsed, subject, tool)
    if (grant === 'chat' && chatId) grantForChat()
  }

  request.log?.({ type: 'asked', callId, server, tool: tool.name })
  const changes = lapsed && rules.changesSince(lapsed, subject, tool)
  const { position, stepSize } = place
  const settled = new AbortController()
  let isAnswered = false
  const stopListening = rules.onChange(() => !isAnswered && shown.judge().effect !== 'ask' && settled.abort())
  try {
    const asking = inbox.ask(
      { kind: 'approval', origin, chatId, callId, server, tool, args, position, stepSize, warning, changes },
      AbortSignal.any([request.signal, settled.signal]),
      (given) => {
        accept(given)
        isAnswered = true
      },
    )
    place.seen()
    const answer = await asking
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
