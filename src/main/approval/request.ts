import type { Origin } from '../../shared/calls.ts'
import type { ChatEvent } from '../../shared/chat-events.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Place } from './line.ts'

/** A call, as it is brought to the gate. */
export interface CallRequest {
  origin: Origin
  chatId?: string
  callId: string
  server: string
  tool: string
  args: JsonObject
  signal: AbortSignal
  place: Place
  /** Why the caller already knows that it cannot run. It is still recorded. */
  refusal?: string
  /** Why the user must be asked, whatever the rules allow. */
  concern?: string
  /** How much of the result's text the model can take at once. */
  maxCharacters?: number
  /** Logs an event in the call's chat, in one transaction with `also`. */
  log?: (event: ChatEvent, also?: () => void) => void
}
