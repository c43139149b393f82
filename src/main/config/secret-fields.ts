import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { type Replace, replaceSecretValues } from '../../shared/secret-fields.ts'
import type { ServerConfig } from '../../shared/server-config.ts'

/** Here the disk can tell the path of a key file from a secret that begins with a slash. */
export function replaceSecrets(config: ServerConfig, replace: Replace): ServerConfig {
  return replaceSecretValues(config, (value, name) =>
    isAbsolute(value) && existsSync(value) ? value : replace(value, name),
  )
}

export function secretsIn(config: ServerConfig): string[] {
  const secrets: string[] = []
  replaceSecrets(config, (secret) => {
    secrets.push(secret)
    return secret
  })
  return secrets
}
