// Decides whether a call may run, and waits until it is that call's turn.
import { isDeepStrictEqual } from 'node:util'
import { untilAborted } from '../../shared/abort.ts'
import type { Decision } from '../../shared/calls.ts'
import type { JsonObject } from '../../shared/json.ts'
import { describeRule } from '../../shared/rule-wording.ts'
import type { Rule } from '../../shared/rules.ts'
import { type Case, type CaseOptions, examine } from './case.ts'
import { askConsent } from './consent.ts'
import type { Doubt } from './policy.ts'
import type { CallRequest } from './request.ts'

interface Ruling {
  decision: Decision
  rule?: Rule
  edited?: JsonObject
}

/** `refusal` is what the model is told in place of a result. */
export type Clearance = Ruling & ({ cleared: Case } | { refusal: string })

function blocked(rule: Rule): Clearance {
  const refusal = `A rule that the user made blocks this call: ${describeRule(rule)}`
  return { decision: { kind: 'rule-denied', ruleId: rule.id }, rule, refusal }
}

function rejected(reason: string): Clearance {
  const refusal = `The user rejected this call.${reason && ` Their reason: ${reason}`}`
  return { decision: { kind: 'rejected', reason }, refusal }
}

/** Throws where the call never comes to a decision. */
export async function clear(request: CallRequest, options: CaseOptions): Promise<Clearance> {
  const { place, signal } = request
  let consent: { decision: Decision; identity: string } | undefined
  let edited: JsonObject | undefined

  /** Gives nothing where the call had to wait for its turn. */
  async function start(cleared: Case, ruling: Ruling): Promise<Clearance | void> {
    const readOnly = cleared.tool.annotations?.readOnlyHint === true
    const turn = place.waitToStart(readOnly)
    if (turn) {
      place.seen()
      return untilAborted(turn, signal)
    }
    place.start(readOnly)
    return { ...ruling, edited, cleared }
  }

  /** Gives nothing unless the user rejects the call. */
  async function ask(current: Case, doubt: Doubt): Promise<Clearance | void> {
    const turn = place.waitToAsk()
    if (turn) return untilAborted(turn, signal)
    const answer = await askConsent(request, current, doubt, options)
    if (answer?.decision.kind === 'rejected') return rejected(answer.decision.reason)
    if (answer?.edited) edited = isDeepStrictEqual(answer.edited, request.args) ? undefined : answer.edited
    consent = answer && { decision: answer.decision, identity: current.identity }
  }

  async function advance(): Promise<Clearance | void> {
    const current = await examine(request, edited ?? request.args, options)
    signal.throwIfAborted()
    const verdict = current.judge()
    if (verdict.effect === 'deny') return { ...blocked(verdict.rule), edited }
    if (consent?.identity === current.identity) return start(current, { decision: consent.decision })
    if (verdict.effect === 'ask') return ask(current, verdict)
    return start(current, { decision: { kind: 'rule-allowed', ruleId: verdict.rule.id }, rule: verdict.rule })
  }

  // Every wait leads back to the top, since the server, the rules or the files may have changed meanwhile.
  for (;;) {
    const clearance = await advance()
    if (clearance) return clearance
  }
}
