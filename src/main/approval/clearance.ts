// Decides whether a call may run, and waits until it is that call's turn.
import { isDeepStrictEqual } from 'node:util'
import { untilAborted } from '../../shared/abort.ts'
import type { Decision } from '../../shared/calls.ts'
import type { JsonObject } from '../../shared/json.ts'
import { describeRule } from '../../shared/rule-wording.ts'
import type { Rule } from '../../shared/rules.ts'
import { isToolOn } from '../../shared/servers.ts'
import { isVisibleTo, type ToolDefinition } from '../../shared/tools.ts'
import type { Connection } from '../mcp/connection.ts'
import type { Servers } from '../mcp/servers.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import { concernWith, type Surroundings } from './concerns.ts'
import { askConsent, type Case, type Consent } from './consent.ts'
import type { Inbox } from './inbox.ts'
import { createLocator } from './paths.ts'
import { decide } from './policy.ts'
import type { CallRequest } from './request.ts'
import { type Rules, type Subject, toolDigest } from './rules.ts'

export interface ClearanceOptions {
  servers: Servers
  rules: Rules
  inbox: Inbox
  surroundings: Surroundings
}

export type Clearance = { decision: Decision; rule?: Rule; edited?: JsonObject } & (
  | { tool: ToolDefinition; args: JsonObject; identity: string }
  /** What the model is told in place of a result. */
  | { refusal: string }
)

/** What an approval is for. If this changes before the call starts, the approval no longer counts. */
export function identityOf(connection: Connection, tool: ToolDefinition): string {
  return `${connection.launch.digest} ${toolDigest(tool)}`
}

export function signInPrompt({ server, chatId, callId, signal }: CallRequest, inbox: Inbox): () => Promise<boolean> {
  return async () => (await inbox.ask({ kind: 'sign-in', server, chatId, callId }, signal)).signedIn
}

/** Starts the server if need be, and checks the call against the tool as it is now. */
async function examine(
  request: CallRequest,
  args: JsonObject,
  options: ClearanceOptions,
): Promise<Case & { identity: string }> {
  const { servers, rules, inbox, surroundings } = options
  const server = servers.get(request.server)
  const live = async (connection: Connection) => ({
    connection,
    ...(await untilAborted(connection.facts(), request.signal)),
  })
  const { connection, tools } = await server.use(live, request.signal, signInPrompt(request, inbox))
  const { config } = server.entry()
  const tool = tools.find(({ name }) => name === request.tool)
  if (!tool || (request.origin !== 'try-it' && !isVisibleTo(tool, request.origin))) {
    throw new Error(`"${server.name}" has no tool named "${request.tool}".`)
  }
  if (!isToolOn(config, tool.name)) throw new Error('The user has switched this tool off.')
  const check = checkAgainstSchema(tool.inputSchema, args)
  if (check.kind === 'invalid') throw new Error(`The arguments do not fit the tool's schema.\n${check.problems}`)

  const { launch } = connection
  const subject: Subject = { config, configDigest: launch.digest, tools }
  const doubt = check.kind === 'unchecked' ? `Its arguments could not be checked. ${check.reason}` : undefined
  const judge: Case['judge'] = () => {
    const locate = createLocator()
    const cwd = launch.kind === 'local' ? launch.cwd : surroundings.home
    const concern = concernWith(args, cwd, surroundings, locate) ?? doubt ?? request.concern
    const call = { chatId: request.chatId, server: server.name, tool, args, concern }
    return decide({ ...call, configDigest: launch.digest, toolDigest: toolDigest(tool) }, rules.all(), locate)
  }
  return { subject, tool, args, judge, identity: identityOf(connection, tool) }
}

/** Throws where the call never comes to a decision. */
export async function clear(request: CallRequest, options: ClearanceOptions): Promise<Clearance> {
  const { place, signal, callId, server } = request
  let consent: (Consent & { identity: string }) | undefined
  let edited: JsonObject | undefined
  let waited: 'for readers' | 'for all' | undefined

  // Every wait leads back to the top, since the server, the rules or the files may have changed meanwhile.
  for (let mayAsk = place.position === 1; ;) {
    const current = await examine(request, edited ?? request.args, options)
    const { tool, args, identity } = current
    signal.throwIfAborted()
    const verdict = current.judge()
    if (verdict.effect === 'deny') {
      const refusal = `A rule that the user made blocks this call: ${describeRule(verdict.rule)}`
      return { decision: { kind: 'rule-denied', ruleId: verdict.rule.id }, rule: verdict.rule, edited, refusal }
    }
    const byRule =
      verdict.effect === 'allow'
        ? ({ decision: { kind: 'rule-allowed', ruleId: verdict.rule.id }, rule: verdict.rule } as const)
        : undefined
    const allowance = consent?.identity === identity ? { decision: consent.decision } : byRule

    if (allowance) {
      const readOnly = tool.annotations?.readOnlyHint === true
      if (place.position === 1 || waited === 'for all' || (waited && readOnly)) {
        place.start(readOnly)
        return { ...allowance, edited, tool, args, identity }
      }
      place.seen()
      await untilAborted(place.turn(readOnly), signal)
      waited = readOnly ? 'for readers' : 'for all'
    } else if (!mayAsk) {
      await untilAborted(place.earlierSeen, signal)
      mayAsk = true
    } else if (verdict.effect === 'ask') {
      request.log?.({ type: 'asked', callId, server, tool: tool.name })
      const asking = askConsent(request, current, verdict, options)
      place.seen()
      const answer = await asking
      if (answer?.decision.kind === 'rejected') {
        const { reason } = answer.decision
        return {
          decision: answer.decision,
          refusal: `The user rejected this call.${reason && ` Their reason: ${reason}`}`,
        }
      }
      if (answer?.edited) edited = isDeepStrictEqual(answer.edited, request.args) ? undefined : answer.edited
      consent = answer && { ...answer, identity }
    }
  }
}
