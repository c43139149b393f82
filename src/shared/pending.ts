// Everything that waits for the person, and the answers that the window may give.
import { z } from 'zod'
import type { CallResult, Origin } from './calls.ts'
import type { JsonObject } from './json.ts'
import { ruleDraftSchema } from './rules.ts'
import type { ToolDefinition } from './tools.ts'

/** How a server or a tool differs from when a grant was made. */
export interface Change {
  what: string
  before: string
  after: string
}

export interface ApprovalRequest {
  kind: 'approval'
  origin: Origin
  tool: ToolDefinition
  args: JsonObject
  /** The call's place in its step, from 1. */
  position: number
  stepSize: number
  /** Why this call asks although a rule may cover it. */
  warning?: string
  /** Set when a grant would cover the call, had its subject not changed. */
  changes?: Change[]
}

export interface ReviewRequest {
  kind: 'review'
  tool: string
  result: CallResult
}

/** A server asks the user to fill in a form, or to open an address. */
export type ElicitationRequest = { kind: 'elicitation'; message: string } & ({ schema: JsonObject } | { url: string })

export type Question = ApprovalRequest | ReviewRequest | ElicitationRequest | { kind: 'sign-in' }
export type Request = Question & { server: string; chatId?: string; callId?: string }
export type Pending = Request & { id: string }
export type PendingOf<Kind extends Pending['kind']> = Extract<Pending, { kind: Kind }>

export const answerSchemas = {
  approval: z.discriminatedUnion('choice', [
    z.object({
      choice: z.literal('allow'),
      /** What to remember: nothing, this tool for this chat, the lapsed grant, or a new rule. */
      grant: z.union([z.enum(['once', 'chat', 'renew']), ruleDraftSchema]),
      args: z.record(z.string(), z.unknown()).optional(),
    }),
    z.object({ choice: z.literal('reject'), reason: z.string(), block: ruleDraftSchema.optional() }),
  ]),
  review: z.object({ release: z.boolean() }),
  elicitation: z.object({
    action: z.enum(['accept', 'decline', 'cancel']),
    content: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
  }),
  'sign-in': z.object({ signedIn: z.boolean() }),
}

export type Answer<Kind extends Pending['kind']> = z.infer<(typeof answerSchemas)[Kind]>
