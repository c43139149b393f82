// The part of manifest.json that the app uses. Versions 0.1 to 0.4 agree on it.
import { z } from 'zod'
import type { BundleSetting } from '../../shared/bundles.ts'
import { looksSecret } from '../../shared/secret-names.ts'

const text = z.string()
const launch = z.object({ command: text.min(1), args: z.array(text), env: z.record(text, text) }).partial()

const manifestSchema = z.object({
  name: text.trim().min(1),
  display_name: text.optional(),
  version: text.min(1),
  description: text.optional(),
  author: z.object({ name: text, email: text.optional(), url: text.optional() }),
  server: z.object({
    type: z.enum(['node', 'python', 'uv', 'binary']),
    entry_point: text,
    mcp_config: launch.extend({ platform_overrides: z.record(text, launch).optional() }).optional(),
  }),
  tools: z.array(z.object({ name: text, description: text.optional() })).optional(),
  compatibility: z
    .object({ platforms: z.array(text), runtimes: z.object({ node: text, python: text }).partial() })
    .partial()
    .optional(),
  user_config: z
    .record(
      text,
      z.object({
        type: z.enum(['string', 'number', 'boolean', 'directory', 'file']),
        title: text,
        description: text.optional(),
        default: z.union([text, z.number(), z.boolean(), z.array(text)]).optional(),
        required: z.boolean().optional(),
        multiple: z.boolean().optional(),
        sensitive: z.boolean().optional(),
        min: z.number().optional(),
        max: z.number().optional(),
      }),
    )
    .optional(),
})

export type Manifest = z.infer<typeof manifestSchema>

const PLATFORMS: Record<string, string> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' }
const nameOf = (platform: string): string => PLATFORMS[platform] ?? platform

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source)
  } catch {
    throw new Error('Its manifest.json is not valid JSON.')
  }
}

/** Throws why the bundle cannot be installed here. */
export function readManifest(source: string): Manifest {
  const { data: manifest, error } = manifestSchema.safeParse(parseJson(source))
  if (error) {
    const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.')}: ${message}`)
    throw new Error(`Its manifest.json is not valid.\n${problems.join('\n')}`)
  }
  const { platforms = [] } = manifest.compatibility ?? {}
  if (platforms.length > 0 && !platforms.includes(process.platform)) {
    throw new Error(`It is for ${platforms.map(nameOf).join(' and ')}, and this is ${nameOf(process.platform)}.`)
  }
  return manifest
}

export function settingsOf({ user_config: options = {} }: Manifest): BundleSetting[] {
  return Object.entries(options).map(([key, { default: _default, ...setting }]) => ({
    key,
    ...setting,
    // Not every maker marks their API key.
    sensitive: setting.type !== 'boolean' && (setting.sensitive ?? (setting.type === 'string' && looksSecret(key))),
  }))
}

/** The command for this platform, with its variables still in it. */
export function templateOf({ server }: Manifest): Required<z.infer<typeof launch>> {
  const { platform_overrides: overrides, ...common } = server.mcp_config ?? {}
  const own = overrides?.[process.platform]
  const entry = `\${__dirname}/${server.entry_point}`
  const usual = { node: ['node', entry], python: ['python', entry], uv: ['uv', 'run', entry], binary: [entry] }
  const given = own?.command ?? common.command
  const [command = '', ...args] = given ? [given, ...(own?.args ?? common.args ?? [])] : usual[server.type]
  // uv looks for the project in the working folder, which is not the bundle's.
  const project: Record<string, string> = server.type === 'uv' ? { UV_PROJECT: '${__dirname}' } : {}
  return { command, args, env: { ...project, ...common.env, ...own?.env } }
}
