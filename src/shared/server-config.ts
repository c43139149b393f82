import { z } from 'zod'

const seconds = z.number().positive().max(86_400)

export const serverNameSchema = z.string().trim().min(1, 'A server needs a name.').max(100)

/** One server, as the app understands it. Texts may hold `${VAR}`, `${VAR:-default}`, `${env:VAR}` and `~`. */
export const serverConfigSchema = z.object({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  /** Absent means streamable HTTP first, then SSE. */
  transport: z.enum(['http', 'sse']).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      clientMetadataUrl: z.string().optional(),
      /** For a pre-registered client whose redirect address names a port. */
      callbackPort: z.int().min(1).max(65_535).optional(),
    })
    .optional(),
  /** The origin to which the user agreed to send secrets over plain http. */
  plainHttpConsent: z.string().optional(),
  /** Overrules, by name, the guess whether a variable, header or flag is a secret. */
  secret: z.record(z.string(), z.boolean()).optional(),
  /** The folder, under `bundles` in the data folder, that this server was installed into. */
  bundle: z.string().optional(),
  disabled: z.boolean().optional(),
  disabledTools: z.array(z.string()).optional(),
  /** When present, every other tool is off. */
  enabledTools: z.array(z.string()).optional(),
  startWithApp: z.boolean().optional(),
  reviewResults: z.boolean().optional(),
  startTimeoutSeconds: seconds.optional(),
  toolTimeoutSeconds: seconds.optional(),
})

export type ServerConfig = z.infer<typeof serverConfigSchema>
