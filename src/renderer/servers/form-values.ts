// A server's config as the texts of its form, and back.
import { joinCommandLine, splitCommandLine } from '../../shared/command-line.ts'
import { looksSecret } from '../../shared/secret-names.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { holdsReference, SECRET_REFERENCE } from '../../shared/servers.ts'

export interface Pair {
  name: string
  value: string
  /** Set where the user has overruled the guess from the name. */
  secret?: boolean
  /** The reference to the stored secret that the value began as. */
  stored?: string
}

export interface FormValues {
  name: string
  /** A command line, or an address. */
  target: string
  args: string
  env: Pair[]
  headers: Pair[]
  envFile: string
  cwd: string
  transport: '' | 'http' | 'sse'
  clientId: string
  clientSecret: string
  clientMetadataUrl: string
  callbackPort: string
  plainHttpConsent: string
  startTimeout: string
  toolTimeout: string
}

/** Whether a value is a stored secret and no more, but for a scheme such as `Bearer`. */
export function isStoredSecret(value: string): boolean {
  return holdsReference(value) && /^(\w+ +)?$/.test(value.replaceAll(SECRET_REFERENCE, ''))
}

export function isRemote({ target }: FormValues, base: ServerConfig): boolean {
  return /^\s*https?:\/\//i.test(target) || target === base.url
}

export function toValues(name: string, config: ServerConfig): FormValues {
  const pairs = (values: Record<string, string> = {}): Pair[] =>
    Object.entries(values).map(([key, value]) => ({
      name: key,
      value,
      secret: config.secret?.[key],
      stored: isStoredSecret(value) ? value : undefined,
    }))
  const { oauth = {} } = config
  return {
    name,
    target: config.url ?? (config.command ? joinCommandLine([config.command]) : ''),
    args: config.args?.join('\n') ?? '',
    env: pairs(config.env),
    headers: pairs(config.headers),
    envFile: config.envFile ?? '',
    cwd: config.cwd ?? '',
    transport: config.transport ?? '',
    clientId: oauth.clientId ?? '',
    clientSecret: oauth.clientSecret ?? '',
    clientMetadataUrl: oauth.clientMetadataUrl ?? '',
    callbackPort: String(oauth.callbackPort ?? ''),
    plainHttpConsent: config.plainHttpConsent ?? '',
    startTimeout: String(config.startTimeoutSeconds ?? ''),
    toolTimeout: String(config.toolTimeoutSeconds ?? ''),
  }
}

const text = (value: string): string | undefined => value.trim() || undefined
const number = (value: string): number | undefined => (value ? Number(value) : undefined)
const named = (pairs: Pair[]): Pair[] =>
  pairs.map((pair) => ({ ...pair, name: pair.name.trim() })).filter(({ name }) => name)
const toRecord = (pairs: Pair[]): Record<string, string> =>
  Object.fromEntries(named(pairs).map(({ name, value }) => [name, value]))

function localFields(values: FormValues, base: ServerConfig): ServerConfig {
  const { command, args, env } = splitCommandLine(values.target)
  // Untouched arguments stay exactly as they were, empty ones and line breaks included.
  const listed =
    values.args === base.args?.join('\n') ? base.args : values.args.split('\n').filter((line) => line.trim())
  return {
    command,
    args: [...args, ...listed],
    env: { ...env, ...toRecord(values.env) },
    envFile: text(values.envFile),
    cwd: text(values.cwd),
  }
}

function remoteFields(values: FormValues): ServerConfig {
  const url = values.target.trim()
  return {
    url,
    headers: toRecord(values.headers),
    transport: values.transport || undefined,
    plainHttpConsent: values.plainHttpConsent === URL.parse(url)?.origin ? values.plainHttpConsent : undefined,
    oauth: {
      clientId: text(values.clientId),
      clientSecret: text(values.clientSecret),
      clientMetadataUrl: text(values.clientMetadataUrl),
      callbackPort: number(values.callbackPort),
    },
  }
}

/** `base` gives what the form does not show. */
export function toConfig(values: FormValues, base: ServerConfig): ServerConfig {
  const { disabled, disabledTools, enabledTools, startWithApp, reviewResults, bundle } = base
  const remote = isRemote(values, base)
  const overruled = named(remote ? values.headers : values.env).flatMap(({ name, secret }) =>
    secret === undefined ? [] : [[name, secret] as const],
  )
  const secret = Object.entries({ ...base.secret, ...Object.fromEntries(overruled) }).filter(
    ([name, isSecret]) => isSecret !== looksSecret(name),
  )
  return {
    ...(remote ? remoteFields(values) : localFields(values, base)),
    secret: Object.fromEntries(secret),
    startTimeoutSeconds: number(values.startTimeout),
    toolTimeoutSeconds: number(values.toolTimeout),
    disabled,
    disabledTools,
    enabledTools,
    startWithApp,
    reviewResults,
    bundle,
  }
}
