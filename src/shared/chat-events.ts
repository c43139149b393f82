import type { CallResult, Decision } from './calls.ts'
import type { Part } from './content.ts'
import type { JsonObject } from './json.ts'
import type { ModelProfile, Usage } from './models.ts'
import type { ModelTool } from './tools.ts'

export interface ToolUse {
  type: 'tool_use'
  id: string
  name: string
  input: JsonObject
}

export type ReplyBlock =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'redacted_thinking'; data: string }
  | ToolUse

export interface Reply {
  content: ReplyBlock[]
  /** The API's stop reason, or `interrupted` for a stream that did not reach one. */
  stopReason: string
  stopDetails?: string
  /** The reply had begun a call, which was left out because the model did not stop to make it. */
  droppedCall?: boolean
  usage: Usage
  /** Why a call's input could not be read, by call id. */
  malformed?: Record<string, string>
}

/** The part of a request that thinking signatures and the prompt cache are bound to. */
export interface Prefix {
  model: ModelProfile
  system: string
  tools: ModelTool[]
}

/** What is left out of later requests, because the API refused it. */
export type Mend = { drop: 'thinking' } | { drop: 'tool'; name: string } | { drop: 'files'; ids: string[] }

export interface Notice {
  tone: 'info' | 'attention' | 'failed'
  text: string
  /** The turn can be taken up again from here. */
  canContinue?: boolean
  /** The page on which the cause can be mended. */
  page?: 'settings' | 'servers'
}

export type ChatEvent =
  | { type: 'user'; text: string; attachments: Part[] }
  /** Words that the app says to the model so that it goes on. */
  | { type: 'nudge'; text: string }
  | ({ type: 'prefix' } & Prefix)
  | { type: 'tools-found'; tools: ModelTool[] }
  | ({ type: 'reply' } & Reply)
  | { type: 'asked'; callId: string; server: string; tool: string }
  | { type: 'decision'; callId: string; server: string; tool: string; decision: Decision; edited?: JsonObject }
  /** A `held` result reaches the model only after a `released` event. */
  | ({ type: 'result'; callId: string; held?: boolean } & CallResult)
  | { type: 'released'; callId: string }
  /** Stands in for all that came before it, except the events from `keepFrom` on. */
  | { type: 'summary'; text: string; keepFrom?: number; usage: Usage }
  | { type: 'mend'; mend: Mend }
  | ({ type: 'notice' } & Notice)

/** Ids grow along a chat. Two events with one parent are branches. */
export type LoggedEvent = ChatEvent & { id: number; parent: number | null; at: number }

export type EventOf<Type extends ChatEvent['type']> = Extract<LoggedEvent, { type: Type }>

export function callsOf(reply: Reply): ToolUse[] {
  return reply.content.filter((block) => block.type === 'tool_use')
}

export function textOf(reply: Reply): string {
  return reply.content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n\n')
}
