import type { Origin } from '../../shared/calls.ts'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { describeRule } from '../../shared/rule-wording.ts'
import type { Condition, Rule } from '../../shared/rules.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { type Fit, fitCondition, worstFit } from './conditions.ts'
import type { Locate } from './paths.ts'

export interface Call {
  origin: Origin
  chatId?: string
  server: string
  tool: ToolDefinition
  args: JsonObject
  configDigest: string
  toolDigest: string
  /** Why this call must be seen by the user, whatever the rules allow. */
  concern?: string
}

export interface Doubt {
  effect: 'ask'
  warning?: string
  /** It would have allowed the call, had its server or tool not changed. */
  lapsed?: Rule
}

export type Verdict = { effect: 'allow' | 'deny'; rule: Rule } | Doubt

function isAbout({ server, tool, chatId, appOnly }: Rule, call: Call): boolean {
  if (server !== call.server || (tool !== undefined && tool !== call.tool.name)) return false
  return (chatId === undefined || chatId === call.chatId) && (!appOnly || call.origin === 'app')
}

function fitArgument(condition: Condition, { tool, args }: Call, strict: boolean, locate: Locate): Fit {
  const { argument, test } = condition
  if (Object.hasOwn(args, argument) || test === 'anything')
    return fitCondition(condition, args[argument], strict, locate)
  // An argument that is left out takes the server's default, which could be anything.
  const { properties } = tool.inputSchema
  return isObject(properties) && argument in properties ? 'unclear' : 'no'
}

function fitRule({ effect, conditions, noOtherArguments }: Rule, call: Call, locate: Locate): Fit {
  const strict = effect === 'allow'
  let worst: Fit = 'yes'
  for (const condition of conditions) {
    const fit = fitArgument(condition, call, strict, locate)
    if (fit === 'no' || (strict && fit !== 'yes')) return 'no'
    worst = worstFit([worst, fit])
  }
  if (!strict || !noOtherArguments) return worst
  return Object.keys(call.args).every((name) => conditions.some(({ argument }) => argument === name)) ? 'yes' : 'no'
}

/** Deny beats ask, ask beats allow, and any doubt is ask. What a server says of itself plays no part. */
export function decide(call: Call, rules: Rule[], locate: Locate): Verdict {
  const fitting: { rule: Rule; fit: Fit }[] = []
  for (const rule of rules) {
    const fit = isAbout(rule, call) ? fitRule(rule, call, locate) : 'no'
    if (fit !== 'no') fitting.push({ rule, fit })
  }

  const denial = fitting.find(({ rule, fit }) => rule.effect === 'deny' && fit !== 'unclear')
  if (denial) return { effect: 'deny', rule: denial.rule }

  const caution =
    fitting.find(({ rule }) => rule.effect === 'deny') ?? fitting.find(({ rule }) => rule.effect === 'ask')
  const lead = caution?.fit === 'unclear' ? 'This call may fall under your rule' : 'Your rule'
  const warning = [call.concern, caution && `${lead}: ${describeRule(caution.rule)}`].filter(Boolean).join(' ')
  if (warning) return { effect: 'ask', warning }

  const isCurrent = ({ binding }: Rule): boolean =>
    binding?.config === call.configDigest && binding.tools[call.tool.name] === call.toolDigest
  const grant = fitting.find(({ rule }) => isCurrent(rule))
  return grant ? { effect: 'allow', rule: grant.rule } : { effect: 'ask', lapsed: fitting.at(-1)?.rule }
}
