// Finds the values in a server's config that are secrets.
import { looksSecret } from './secret-names.ts'
import { replaceKnownShapes } from './secret-shapes.ts'
import type { ServerConfig } from './server-config.ts'

/** Gives the text that takes a secret's place. */
export type Replace = (secret: string, name: string) => string

const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i
const ADDRESS_PASSWORD = /(:\/\/(?:\$\{[^{}/]*\}|[^\s:/{])*:)([^\s/]+)(?=@)/g
const ASSIGNMENT = /^([\w.-]+)(=|:(?!\/\/) *)(.+)$/s
const DEFAULT = /(\$\{(?:env:)?([A-Za-z_]\w*):-)([^{}]*)(?=\})/g
const RUNS_A_SCRIPT = /^(-[a-z]?c|\/c|-command)$/i
/** What stands before a value in a longer text: `name=`, `"name":`, a quoted `Header:`, or `--flag`. */
const LABEL = /(?<![\w.-])(?:([\w.-]+)(?:=|"\s*:\s*(?="))|(?<=["'])([\w-]+): +|(--?[\w-]+) +(?!-))/g
const VALUE = /"(?<double>[^"]*)"|'(?<single>[^']*)'|(?!["'])(?:(?:Bearer|Basic|Token) +)?[^&;#\s]*[^&;#\s"']/iy

function isLiteralSecret(value: string): boolean {
  const isSwitch = /^(true|false|yes|no|on|off|none|\d?)$/i.test(value)
  const isPath = value.startsWith('~/')
  return !isSwitch && !isPath && !/\$\{[^{}]+\}/.test(value)
}

/** Changes the values that have a secret's name in a query, a connection string, JSON or a script. */
function replaceLabelled(text: string, isSecretName: (name: string) => boolean, replace: Replace): string {
  let [result, done] = ['', 0]
  for (const label of text.matchAll(LABEL)) {
    const name = label[1] ?? label[2] ?? label[3] ?? ''
    if (label.index < done || !isSecretName(name)) continue
    VALUE.lastIndex = label.index + label[0].length
    const found = VALUE.exec(text)
    if (!found) continue
    const quoted = found.groups?.double ?? found.groups?.single
    const [start, value] = quoted === undefined ? [found.index, found[0]] : [found.index + 1, quoted]
    result += text.slice(done, start) + replace(value, name)
    done = start + value.length
  }
  return result + text.slice(done)
}

export function replaceSecretValues(config: ServerConfig, replace: Replace): ServerConfig {
  const isSecretName = (name: string): boolean => config.secret?.[name] ?? looksSecret(name)

  function secret(value: string, name: string): string {
    const scheme = AUTH_SCHEME.exec(value)?.[0] ?? ''
    const rest = value.slice(scheme.length)
    if (isLiteralSecret(rest)) return scheme + replace(rest, name)
    return value.replaceAll(DEFAULT, (_all, before: string, _variable, given: string) => before + secret(given, name))
  }

  function inText(text: string): string {
    const withPasswords = text.replaceAll(
      ADDRESS_PASSWORD,
      (_all, before: string, password: string) => before + secret(password, 'PASSWORD'),
    )
    // A variable's default is looked at by itself, so that no value runs over its closing brace.
    const inPiece = (piece: string, index: number): string =>
      index % 2 === 0
        ? replaceLabelled(piece, isSecretName, secret)
        : piece.replace(DEFAULT, (_all, before: string, name: string, given: string) => before + named(name, given))
    return withPasswords
      .split(/(\$\{(?:env:)?\w+:-(?:\$\{[^{}]*\}|[^{}])*\})/)
      .map(inPiece)
      .join('')
  }

  const named = (name: string, value: string): string => (isSecretName(name) ? secret(value, name) : inText(value))

  function inAssignment(text: string, inOtherValue: (value: string) => string): string {
    const [, name, separator = '', value] = ASSIGNMENT.exec(text) ?? []
    if (name === undefined || value === undefined) return inText(text)
    return name + separator + (isSecretName(name) ? secret(value, name) : inOtherValue(value))
  }

  function inArgument(argument: string, previous = ''): string {
    if (RUNS_A_SCRIPT.test(previous) && /\s/.test(argument)) return inText(argument)
    if (/^--?[\w-]+$/.test(previous) && isSecretName(previous) && !/^(--|-[a-z]$)/i.test(argument)) {
      return secret(argument, previous)
    }
    // The value may be an assignment itself, as in `--env=API_KEY=…`.
    return inAssignment(argument, (value) => inAssignment(value, inText))
  }

  /** Comes last, so that a secret with a name of its own keeps that name. */
  const byShape = (text: string): string => replaceKnownShapes(text, replace)
  const inEntry = (name: string, value: string): string =>
    config.secret?.[name] === false ? named(name, value) : byShape(named(name, value))
  const inEach = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, inEntry(name, value)]))

  const { command, args, env, url, headers, oauth } = config
  return {
    ...config,
    ...(command && { command: byShape(inText(command)) }),
    ...(args && { args: args.map((argument, index) => byShape(inArgument(argument, args[index - 1]))) }),
    ...(env && { env: inEach(env) }),
    ...(url && { url: byShape(inText(url)) }),
    ...(headers && { headers: inEach(headers) }),
    ...(oauth?.clientSecret && { oauth: { ...oauth, clientSecret: secret(oauth.clientSecret, 'CLIENT_SECRET') } }),
  }
}
