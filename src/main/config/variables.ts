import { looksSecret } from '../../shared/secret-names.ts'
import type { Variables } from './environment.ts'
import { secretName } from './secret-references.ts'

export interface Scope {
  variables: Variables
  home: string
  dataFolder: string
  secret(id: string): string | undefined
  isModelKey(value: string): boolean
  learnSecret(value: string): void
}

/** A default may hold references of its own, one level deep. */
const REFERENCE =
  /\$\{(?:secret:(?<secret>[\w-]+)|(?:env:)?(?<name>[A-Za-z_]\w*)(?::-(?<fallback>(?:\$\{[^{}]*\}|(?!\$\{)[^}])*))?)\}/g
type Reference = Partial<Record<'secret' | 'name' | 'fallback', string>>

function lookUp(name: string, variables: Variables): string | undefined {
  const spelling = (text: string): string => (process.platform === 'win32' ? text.toUpperCase() : text)
  return Object.entries(variables).findLast(([other]) => spelling(other) === spelling(name))?.[1]
}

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
  const value = lookUp(name, scope.variables)
  if (name.toUpperCase() === 'ANTHROPIC_API_KEY' || (value && scope.isModelKey(value))) {
    throw new Error(`\${${name}} is the model's key, which is never given to a server. Enter a key of its own instead.`)
  }
  if (value && looksSecret(name)) scope.learnSecret(value)
  if (!value && fallback !== undefined) return fillIn(fallback, scope)
  if (value !== undefined) return value
  throw new Error(
    `The variable ${name} is not set. Set it in your shell's profile, or edit the server and give a value.`,
  )
}

function fillIn(text: string, scope: Scope): string {
  return text.replaceAll(REFERENCE, (...match: unknown[]) => valueOf(match.at(-1) as Reference, scope))
}

/** Expands `~` and references, in one pass: what a value holds is never expanded in turn. */
export function expand(text: string, scope: Scope): string {
  return fillIn(text.replace(/^(--?[\w-]+=)?~(?=$|[/\\])/, '$1${userHome}'), scope)
}
