// Finds the values in a server's config that are secrets.
import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { looksSecret } from '../../shared/secret-names.ts'
import type { ServerConfig } from '../../shared/server-config.ts'

/** Gives the text that takes a secret's place. */
type Replace = (secret: string, name: string) => string

const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i
const ADDRESS_PASSWORD = /(:\/\/[^\s:/]*:)([^\s/]+)(?=@)/g
/** In a query, or in a connection string such as `Host=db;Password=…`. */
const NAMED_VALUE = /([?&;])([\w.-]+)=([^&;#\s]+)/g
const ASSIGNMENT = /^([\w.-]+)(=|:(?!\/\/) *)(.+)$/s

function isLiteralSecret(value: string): boolean {
  const isSwitch = /^(true|false|yes|no|on|off|none|\d?)$/i.test(value)
  const isPath = value.startsWith('~/') || (isAbsolute(value) && existsSync(value))
  return !isSwitch && !isPath && !/\$\{.+\}/.test(value)
}

export function replaceSecrets(config: ServerConfig, replace: Replace): ServerConfig {
  const isSecretName = (name: string): boolean => config.secret?.[name] ?? looksSecret(name)
  const secret = (value: string, name: string): string => (isLiteralSecret(value) ? replace(value, name) : value)

  const inAddress = (text: string): string =>
    text
      .replaceAll(ADDRESS_PASSWORD, (_all, before: string, password: string) => before + secret(password, 'PASSWORD'))
      .replaceAll(NAMED_VALUE, (all, mark: string, name: string, value: string) =>
        isSecretName(name) ? `${mark}${name}=${secret(value, name)}` : all,
      )

  function named(name: string, value: string): string {
    if (!isSecretName(name)) return inAddress(value)
    const scheme = AUTH_SCHEME.exec(value)?.[0] ?? ''
    return scheme + secret(value.slice(scheme.length), name)
  }

  function inArgument(argument: string, previous = ''): string {
    if (/^--?[\w-]+$/.test(previous) && isSecretName(previous) && !argument.startsWith('--')) {
      return named(previous, argument)
    }
    const [, name, separator = '', value] = ASSIGNMENT.exec(argument) ?? []
    if (name === undefined || value === undefined) return inAddress(argument)
    // The value may be an assignment itself, as in `--env=API_KEY=…`.
    return name + separator + (isSecretName(name) ? named(name, value) : inArgument(value))
  }

  const inEach = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, named(name, value)]))

  const { args, env, url, headers, oauth } = config
  return {
    ...config,
    ...(args && { args: args.map((argument, index) => inArgument(argument, args[index - 1])) }),
    ...(env && { env: inEach(env) }),
    ...(url && { url: inAddress(url) }),
    ...(headers && { headers: inEach(headers) }),
    ...(oauth?.clientSecret && { oauth: { ...oauth, clientSecret: secret(oauth.clientSecret, 'CLIENT_SECRET') } }),
  }
}
