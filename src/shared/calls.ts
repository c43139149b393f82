import type { Part } from './content.ts'
import type { JsonObject } from './json.ts'

/** Who asked for a call. */
export type Origin = 'model' | 'try-it' | 'app'

/** Some endpoints repeat a call's id from chat to chat. "Try it" has no chat. */
export interface CallAddress {
  chatId?: string
  callId: string
}

export const callKey = ({ chatId = '', callId }: CallAddress): string => `${chatId} ${callId}`

export type Decision =
  | { kind: 'allowed'; scope: 'once' | 'chat' | 'always' }
  | { kind: 'rejected'; reason: string }
  | { kind: 'rule-allowed' | 'rule-denied'; ruleId: string }
  /** The call never came to a decision: it was invalid or stopped, or its server was not there. */
  | { kind: 'undecided' }

export function isAllowed(decision: Decision): boolean {
  return decision.kind === 'allowed' || decision.kind === 'rule-allowed'
}

export function describeDecision(decision: Decision): string {
  switch (decision.kind) {
    case 'allowed':
      return { once: 'allowed once', chat: 'allowed for this chat', always: 'always allowed' }[decision.scope]
    case 'rejected':
      return 'rejected'
    case 'rule-allowed':
      return 'allowed by a rule'
    case 'rule-denied':
      return 'blocked by a rule'
    case 'undecided':
      return 'not run'
  }
}

export const OUTCOMES = ['ok', 'error', 'unknown', 'cancelled', 'not-run'] as const
export type Outcome = (typeof OUTCOMES)[number]

export interface CallResult {
  outcome: Outcome
  parts: Part[]
  durationMs?: number
  /** For a tool with an MCP App: its interface, and the id of the file that holds the result as it came. */
  app?: { uri: string; resultFile: string }
}

export function textResult(outcome: Outcome, text: string): CallResult {
  return { outcome, parts: [{ type: 'text', text }] }
}

export interface Progress {
  done: number
  total?: number
  message?: string
}

/** One line of the record. The arguments are null once the call's chat is deleted. */
export interface RecordedCall {
  id: number
  at: number
  origin: Origin
  chatId: string | null
  chatTitle: string | null
  callId: string | null
  server: string
  tool: string
  proposed: JsonObject | null
  ran: JsonObject | null
  decision: Decision
  /** The deciding rule as it read at the time. */
  rule: string | null
  durationMs: number | null
  outcome: Outcome | 'running'
}
