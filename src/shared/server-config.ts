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
