import type { Variables } from './environment.ts'
import { secretName } from './secret-references.ts'

export interface Scope {
  variables: Variables
  home: string
  dataFolder: string
  secret(id: string): string | undefined
  isModelKey(value: string): boolean
}

const REFERENCE = /\$\{(?:secret:(?<secret>[\w-]+)|(?:env:)?(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?)\}/g
type Reference = Partial<Record<'secret' | 'name' | 'fallback', string>>

function valueOf({ secret, name = '', fallback }: Reference, scope: Scope): string {
  if (secret) {
    const value = scope.secret(secret)
    if (value !== undefined) return value
    throw new Error(
      `The secret for ${secretName(secret)} is not stored on this computer. Edit the server and enter it.`,
    )
  }
  if (name === 'dataFolder') return scope.dataFolder
  if (name === 'userHome') return scope.home
  const value = scope.variables[name]
  if (name.toUpperCase() === 'ANTHROPIC_API_KEY' || (value && scope.isModelKey(value))) {
    throw new Error(`\${${name}} is the model's key, which is never given to a server. Enter a key of its own instead.`)
  }
  const result = fallback === undefined ? value : value || fallback
  if (result !== undefined) return result
  throw new Error(
    `The variable ${name} is not set. Set it in your shell's profile, or edit the server and give a value.`,
  )
}

/** Expands `~` and references, in one pass: what a value holds is never expanded in turn. */
export function expand(text: string, scope: Scope): string {
  return text
    .replace(/^(--?[\w-]+=)?~(?=$|[/\\])/, '$1${userHome}')
    .replaceAll(REFERENCE, (...match: unknown[]) => valueOf(match.at(-1) as Reference, scope))
}
