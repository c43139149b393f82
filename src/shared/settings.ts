import { z } from 'zod'
import { EFFORTS } from './models.ts'

export const settingsSchema = z.object({
  baseUrl: z.url({ protocol: /^https?$/, error: 'The base URL must begin with http:// or https://.' }).optional(),
  model: z.string().trim().min(1).optional(),
  effort: z.enum(EFFORTS).optional(),
  instructions: z.string().optional(),
  stepCap: z.int().min(1).max(1000).optional(),
  /** For a model that does not report its own. */
  contextTokens: z.int().min(2048).optional(),
  /** Where secrets go on a computer with no keyring. */
  secretFallback: z.enum(['run', 'file']).optional(),
})

export type Settings = z.infer<typeof settingsSchema>

/** `undecided` means that there is no keyring, and the user has not yet chosen what to do without one. */
export type SecretStorage = 'keyring' | 'file' | 'run' | 'undecided'

export interface SettingsView {
  saved: Settings
  /** The values in effect, after the environment and the defaults. */
  baseUrl: string
  model: string
  /** The model where Settings names none. */
  defaultModel: string
  stepCap: number
  contextTokens: number
  key: 'stored' | 'environment' | 'none'
  /** There is a key, or an endpoint that was saved without one. */
  ready: boolean
  dataFolder: string
}
