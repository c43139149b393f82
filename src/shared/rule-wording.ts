import type { JsonObject } from './json.ts'
import type { Condition, Rule, RuleDraft } from './rules.ts'
import { shorten } from './text.ts'

const quote = (value: unknown): string => shorten(JSON.stringify(value) ?? '', 80)

function describeCondition(condition: Condition): string {
  switch (condition.test) {
    case 'equals':
      return `${condition.argument} is ${quote(condition.value)}`
    case 'one-of':
      return `${condition.argument} is one of ${condition.values.map(quote).join(', ')}`
    case 'in-folder':
      return `${condition.argument} is inside ${condition.folder}`
    case 'on-host':
      return `${condition.argument} is an address on ${condition.host}`
    case 'anything':
      return `${condition.argument} is anything`
  }
}

function describeScope(rule: RuleDraft): string {
  const verb = { allow: 'Allow', ask: 'Ask before', deny: 'Block' }[rule.effect]
  return `${verb} ${rule.tool ?? 'every tool'} on ${rule.server}`
}

export function describeRule(rule: RuleDraft & Pick<Rule, 'appOnly' | 'chatId'>): string {
  const clauses = rule.conditions.filter(({ argument }) => argument).map(describeCondition)
  if (rule.effect === 'allow' && rule.noOtherArguments) {
    clauses.push(clauses.length > 0 ? 'there is no other argument' : 'it has no arguments')
  }
  if (rule.appOnly) clauses.unshift('its app calls it')
  const when = clauses.length > 0 ? ` when ${new Intl.ListFormat('en').format(clauses)}` : ''
  return `${describeScope(rule)}${rule.chatId ? ' in one chat' : ''}${when}.`
}

/** The rule that covers exactly this call. */
export function narrowestRule(effect: RuleDraft['effect'], server: string, tool: string, args: JsonObject): RuleDraft {
  const conditions = Object.entries(args).map(([argument, value]): Condition => ({ argument, test: 'equals', value }))
  return { effect, server, tool, conditions, noOtherArguments: true }
}
