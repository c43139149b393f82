import type { LoggedEvent } from './chat-events.ts'
import type { Draft } from './content.ts'
import type { Effort, Usage } from './models.ts'

export interface ChatSummary {
  id: string
  title: string
  updatedAt: number
  pinned: boolean
  running: boolean
}

/** What one chat does otherwise than Settings say. */
export interface ChatOptions {
  model?: string
  effort?: Effort
  instructions?: string
  /** By server: `true` switches all its tools off, a list only those named. */
  off?: Record<string, true | string[]>
}

/** What a running turn is doing. */
export type Activity =
  | { kind: 'working' | 'summarising' }
  | { kind: 'waiting-for-servers'; servers: string[] }
  | { kind: 'retrying'; cause: string; at: number }

export interface ChatDetail extends ChatSummary {
  options: ChatOptions
  usage: Usage
  context?: { used: number; limit: number }
  queued?: Draft
  activity?: Activity
}

/** A piece of a reply as it streams. For a call, `text` is the tool's name. */
export interface Delta {
  index: number
  kind: 'text' | 'thinking' | 'call'
  text: string
}

/** The latest events of a chat, from a user's message on. */
export interface History {
  events: LoggedEvent[]
  hasEarlier: boolean
  /** For each message that was edited or retried, the ids of all its versions. */
  versions: Record<number, number[]>
}

export interface SearchHit {
  chatId: string
  title: string
  /** Absent where the title matches. */
  eventId?: number
  snippet: string
}
