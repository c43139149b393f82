// In memory and in the window, a config holds `${secret:ID}` wherever it had a secret.
import { randomBytes } from 'node:crypto'
import { mapStrings, stringsIn } from '../../shared/json.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { SECRET_REFERENCE } from '../../shared/servers.ts'
import { replaceSecrets } from './secret-fields.ts'
import type { Vault } from './vault.ts'

/** Puts a value into the vault, and gives the reference to it. The same secret always gets the same one. */
export function referenceTo(vault: Vault, value: string, name: string): string {
  const prefix = `${name.replace(/^-+/, '').replaceAll(/\W/g, '_').toUpperCase()}-`
  const known = vault.idOf(value, prefix)
  const id = known ?? prefix + randomBytes(4).toString('hex')
  if (!known) vault.set(id, value)
  return `\${secret:${id}}`
}

export function hideSecrets(config: ServerConfig, vault: Vault): ServerConfig {
  return replaceSecrets(config, (value, name) => referenceTo(vault, value, name))
}

export function secretIds(config: ServerConfig): string[] {
  return stringsIn(config).flatMap((text) => [...text.matchAll(SECRET_REFERENCE)].map(([, id = '']) => id))
}

/** The name of the variable, header or flag that a secret was given for. */
export function secretName(id: string): string {
  return id.replace(/-\w+$/, '')
}

export function replaceReferences<T>(value: T, replace: (id: string) => string | undefined): T {
  return mapStrings(value, (text) => text.replaceAll(SECRET_REFERENCE, (all, id: string) => replace(id) ?? all))
}
