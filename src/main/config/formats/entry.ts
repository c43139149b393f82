import { isObject, stringsIn, type JsonObject } from '../../../shared/json.ts'
import { type ServerConfig, serverConfigSchema } from '../../../shared/server-config.ts'
import { splitCommand } from './command.ts'
import { fieldsOf, type Fields } from './fields.ts'
import { hostOfEntry, TIMEOUT_UNITS, type OtherHost } from './hosts.ts'
import { looksLikeServer, SPELLINGS } from './keys.ts'

interface EntryContext {
  host?: OtherHost
  /** Gives the reference for a secret that the other host keeps outside its file. */
  askForSecret?: (name: string) => string
}

/** Every key whose meaning `readEntry` takes over into the config. */
export const KNOWN_ENTRY_KEYS: readonly string[] = Object.values(SPELLINGS).flat()

const MAX_TIMEOUT_SECONDS = 86_400
const APPROVAL_KEY = /^(autoApprove|alwaysAllow|trust|\w*approval_mode)$/
const DESCRIPTIVE_KEY = /^(name|display_name|description|source|bundled|version|gallery)$/

/** One server in any host's spelling. Throws the reason when it is no usable server. */
export function readEntry(raw: unknown, context: EntryContext = {}): { config: ServerConfig; notes: string[] } {
  if (!isObject(raw)) throw new Error('A server must be an object with a "command" or a "url".')
  const entry = flatten(raw)
  const fields = fieldsOf(entry)
  const host = context.host ?? hostOfEntry(entry)
  const notes = notesOnUnreadKeys(entry)
  const target = readTarget(entry, fields, host)
  const enabled = fields.flag('enabled')

  const settings: ServerConfig = {
    ...target,
    args: unlessEmpty(target.args),
    env: unlessEmpty({ ...readNamedVariables(fields, context), ...fields.map('env'), ...target.env }),
    envFile: fields.text('envFile'),
    cwd: fields.text('cwd'),
    headers: unlessEmpty(readHeaders(fields)),
    oauth: unlessEmpty(readOAuth(entry)),
    plainHttpConsent: fields.text('plainHttpConsent'),
    secret: unlessEmpty(serverConfigSchema.shape.secret.safeParse(entry.secret).data),
    bundle: fields.text('bundle'),
    disabled: enabled === false ? true : fields.flag('disabled'),
    disabledTools: fields.list('disabledTools'),
    // In Goose, an empty list means every tool.
    enabledTools: fields.list('enabledTools') ?? unlessEmpty(fields.list('availableTools')),
    startWithApp: fields.flag('startWithApp'),
    reviewResults: fields.flag('reviewResults'),
    startTimeoutSeconds: withinLimits(readStartTimeout(fields), notes),
    toolTimeoutSeconds: withinLimits(readToolTimeout(fields, host, notes), notes),
  }
  const config: ServerConfig = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))

  // "C:\tools\new" is valid JSON, but holds a tab and a line break.
  if (stringsIn(config).some((text) => /^[A-Za-z]:\S*[\b\f\n\r\t]/.test(text))) {
    notes.push('A Windows path holds a control character. In JSON, each backslash must be doubled.')
  }
  return { config, notes }
}

/** Lifts Cline's nested `transport`, Zed's nested `command` and a `command` given as a list. */
function flatten(raw: JsonObject): JsonObject {
  const entry = isObject(raw.transport) ? { ...raw, transport: undefined, ...raw.transport } : raw
  if (Array.isArray(entry.command)) {
    const [command, ...args]: unknown[] = entry.command
    return { ...entry, command, args: [...args, ...(fieldsOf(entry).list('args') ?? [])] }
  }
  if (!isObject(entry.command)) return entry
  const { path, ...rest } = entry.command
  return { ...entry, ...rest, command: path }
}

function readTarget(entry: JsonObject, fields: Fields, host: OtherHost | undefined): ServerConfig {
  const command = fields.text('command')
  const url = fields.text('url')?.trim()
  const type = fields.text('transport')?.toLowerCase().replace(/[-_ ]/g, '')
  if (type && !/^(stdio|local|remote|sse|(streamable)?http)$/.test(type)) throw new Error(whyNotServer(entry, type))
  const isLocal = type === 'stdio' || type === 'local'
  const transport = type === 'sse' ? 'sse' : type?.endsWith('http') ? 'http' : undefined
  const args = fields.list('args')

  if (url && command?.trim() && !type) throw new Error('It has both a "command" and a "url". Remove one of them.')
  if (url && !(isLocal && command)) {
    if (!/^https?:\/\/|^\$/i.test(url)) throw new Error('Its address must start with http:// or https://.')
    return { url, args, transport: transport ?? impliedTransport(entry, url, host) }
  }
  if (!command?.trim()) throw new Error(whyNotServer(entry))
  const target = args?.length ? { command, args } : splitCommand(command)
  if (!target.command) throw new Error(whyNotServer(entry))
  return { ...target, transport }
}

function impliedTransport(entry: JsonObject, url: string, host: OtherHost | undefined): ServerConfig['transport'] {
  if (entry.httpUrl) return 'http'
  // READMEs put Cline's keys beside streamable addresses too, so for those both transports are tried.
  return host === 'Cline' && !/\/mcp\/?(\?|$)/.test(url) ? 'sse' : undefined
}

function whyNotServer(entry: JsonObject, unknownType?: string): string {
  if (/^(builtin|platform|frontend|inlinepython)$/.test(unknownType ?? '')) {
    return 'It is part of Goose, not a server that another app can start.'
  }
  if (unknownType) return 'Its type is not supported. The types are stdio, http and sse.'
  if (entry.source === 'extension' || 'settings' in entry) {
    return 'It comes from a Zed extension, and the file does not say how to start it.'
  }
  if (Object.values(entry).some(looksLikeServer)) return 'It holds other servers. Move them one level up.'
  return 'It has neither a "command" nor a "url".'
}

/** Codex and Goose list variables by name alone. */
function readNamedVariables(fields: Fields, { askForSecret }: EntryContext): Record<string, string> {
  return Object.fromEntries([
    ...(fields.list('forwardedVariables') ?? []).map((name) => [name, `\${${name}:-}`]),
    ...(fields.list('secretVariables') ?? []).map((name) => [name, askForSecret?.(name) ?? `\${${name}}`]),
  ])
}

function readHeaders(fields: Fields): Record<string, string> {
  const bearer = fields.text('bearerVariable')
  const fromVariables = Object.entries(fields.map('headerVariables') ?? {})
  return {
    ...fields.map('headers'),
    ...Object.fromEntries(fromVariables.map(([header, name]) => [header, `\${${name}}`])),
    ...(bearer ? { Authorization: `Bearer \${${bearer}}` } : {}),
  }
}

/** Ours and Claude Code's `oauth`, and Cursor's `auth`. */
function readOAuth(entry: JsonObject): ServerConfig['oauth'] {
  const given = entry.oauth ?? entry.auth
  if (!isObject(given)) return undefined
  const { CLIENT_ID, CLIENT_SECRET, ...own } = given
  const spelled = Object.entries({ clientId: CLIENT_ID, clientSecret: CLIENT_SECRET, ...own })
  const read = serverConfigSchema.shape.oauth.safeParse(
    Object.fromEntries(spelled.filter(([, value]) => value !== undefined)),
  )
  if (!read.success)
    throw new Error(`Its sign-in setting "${read.error.issues[0]?.path.join('.')}" has the wrong type.`)
  return read.data
}

function readStartTimeout(fields: Fields): number | undefined {
  const milliseconds = fields.number('startTimeoutMilliseconds')
  return fields.number('startTimeoutSeconds') ?? (milliseconds === undefined ? undefined : milliseconds / 1000)
}

function readToolTimeout(fields: Fields, host: OtherHost | undefined, notes: string[]): number | undefined {
  const seconds = fields.number('toolTimeoutSeconds')
  const timeout = fields.number('timeout')
  if (seconds !== undefined || timeout === undefined) return seconds
  const hostUnit = host && TIMEOUT_UNITS[host]
  // READMEs mix hosts' keys, and nobody means 60000 seconds or 60 milliseconds.
  const isPlausible = hostUnit === 'seconds' ? timeout < 10_000 : timeout >= 1000
  const unit = hostUnit && isPlausible ? hostUnit : timeout >= 1000 ? 'milliseconds' : 'seconds'
  if (unit !== hostUnit && timeout > 0) {
    notes.push(`Hosts count "timeout" in different units. ${timeout} was read as ${unit}.`)
  }
  return unit === 'seconds' ? timeout : timeout / 1000
}

function withinLimits(seconds: number | undefined, notes: string[]): number | undefined {
  if (seconds === undefined || (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS)) return seconds
  notes.push(seconds > 0 ? 'A time-out was shortened to 24 hours.' : 'A time-out of zero or less was left out.')
  return seconds > 0 ? MAX_TIMEOUT_SECONDS : undefined
}

function notesOnUnreadKeys(entry: JsonObject): string[] {
  const notes = Object.entries(entry).flatMap(([key, value]) => {
    const isEmpty = !value || (typeof value === 'object' && !unlessEmpty(value))
    if (isEmpty || KNOWN_ENTRY_KEYS.includes(key) || DESCRIPTIVE_KEY.test(key)) return []
    const isCodexApproval = key === 'tools' && isObject(value)
    if (APPROVAL_KEY.test(key) || isCodexApproval) {
      return `Approvals ("${key}") are never carried over: its tools ask before they run.`
    }
    if (key === 'headersHelper') return '"headersHelper" is never run. Add the headers that it would print.'
    return `"${key.slice(0, 40)}" has no equivalent here, and is not used.`
  })
  return notes.slice(0, 20)
}

function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined
}
