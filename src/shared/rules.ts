import { z } from 'zod'

const argument = z.string().min(1, 'Name the argument of each condition.')

const conditionSchema = z.discriminatedUnion('test', [
  z.object({ argument, test: z.literal('equals'), value: z.unknown() }),
  z.object({ argument, test: z.literal('one-of'), values: z.array(z.unknown()).min(1, 'List at least one value.') }),
  z.object({ argument, test: z.literal('in-folder'), folder: z.string().min(1, 'Name a folder.') }),
  z.object({ argument, test: z.literal('on-host'), host: z.string().min(1, 'Name a host.') }),
  z.object({ argument, test: z.literal('anything') }),
])

export const ruleDraftSchema = z.object({
  effect: z.enum(['allow', 'ask', 'deny']),
  server: z.string().min(1, 'Choose a server.'),
  /** Absent means every tool of the server. */
  tool: z.string().optional(),
  conditions: z.array(conditionSchema),
  /** An allow with this set does not cover a call that has an argument which no condition names. */
  noOtherArguments: z.boolean().optional(),
})

export type Condition = z.infer<typeof conditionSchema>
export type RuleDraft = z.infer<typeof ruleDraftSchema>

/** What an allow was given for: digests of the server's config, and of each tool's definition by name. */
export interface Binding {
  config: string
  tools: Record<string, string>
}

export interface Rule extends RuleDraft {
  id: string
  /** Set for "Allow for this chat". */
  chatId?: string
  /** Set where that was the answer to an app's call. It then covers no other caller. */
  appOnly?: boolean
  binding?: Binding
}

export interface ListedRule extends Omit<Rule, 'binding'> {
  chatTitle?: string
  uses: number
}
