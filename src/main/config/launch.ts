// Turns a server's config into what is started or connected to, or says why it cannot be.
import { existsSync, statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { unescape } from 'node:querystring'
import { whichCommand } from 'which-command'
import { mapStrings } from '../../shared/json.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { needsPlainHttpConsent } from '../../shared/servers.ts'
import { BUNDLED_SERVERS, NODE_COMMAND, type Runtime, SERVER_COMMAND } from './built-in.ts'
import { digest } from './digest.ts'
import { readEnvFile, type Variables } from './environment.ts'
import { secretsIn } from './secret-fields.ts'
import { secretIds } from './secret-references.ts'
import { basicVariables } from './shell-variables.ts'
import { expand, type Scope } from './variables.ts'

export interface LocalLaunch {
  kind: 'local'
  command: string
  args: string[]
  env: Variables
  cwd: string
}

export interface RemoteLaunch extends Pick<ServerConfig, 'transport' | 'oauth'> {
  kind: 'remote'
  url: URL
  headers: Record<string, string>
  /** False for plain http to another computer, until the user has agreed to it. */
  maySendSecrets: boolean
}

export type Launch = (LocalLaunch | RemoteLaunch) & {
  /** Changes whenever anything that the config decides does, be it through a variable, a secret or the env file. */
  digest: string
}

export interface LaunchContext extends Scope {
  runtime: Runtime
}

const INSTALL_ADVICE: [RegExp, string][] = [
  [/^(node|npx|npm)$/, 'It comes with Node.js: https://nodejs.org'],
  [/^uvx?$/, 'It comes with uv: https://docs.astral.sh/uv'],
  [/^(python3?|pipx?)$/, 'Install Python: https://www.python.org/downloads'],
  [/^docker$/, 'Install Docker: https://docs.docker.com/get-docker'],
]

export const PLAIN_HTTP_REFUSAL =
  'This address is plain http to another computer, so anyone on the way could read its secrets. Use https, or edit the server and agree to that.'

/** The fields that decide what runs, as opposed to how the app treats it. */
export function launchFields(config: ServerConfig): ServerConfig {
  const { command, args, env, envFile, cwd, url, transport, headers, oauth, plainHttpConsent } = config
  return { command, args, env, envFile, cwd, url, transport, headers, oauth, plainHttpConsent }
}

export async function findCommand(command: string, env: Variables, cwd: string): Promise<string> {
  const path = Object.entries(env).findLast(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? ''
  const found = await whichCommand(command, { path, cwd })
  if (found) return found
  if (/[/\\]/.test(command)) {
    const file = resolve(cwd, command)
    throw new Error(
      existsSync(file)
        ? `${file} is not a program that may be run. Make it executable, or put its interpreter in front of it.`
        : `${file} does not exist. Check the path, or install the program.`,
    )
  }
  const advice = INSTALL_ADVICE.find(([pattern]) => pattern.test(command))?.[1] ?? 'Install it, or give its whole path.'
  throw new Error(`The command "${command}" was not found. ${advice}\nLooked in: ${path.split(delimiter).join(', ')}`)
}

async function localLaunch(config: ServerConfig, cwd: string, context: LaunchContext): Promise<LocalLaunch> {
  const { args = [] } = config
  const command = config.command?.trim() ?? ''
  const basic = basicVariables(context.variables)
  // A proxy's address may hold a password.
  for (const secret of secretsIn({ env: basic as Record<string, string> })) context.learnSecret(secret)
  const env = { ...basic, ...config.env }
  if (command !== SERVER_COMMAND && command !== NODE_COMMAND) {
    return { kind: 'local', command: await findCommand(command, env, cwd), args, env, cwd }
  }
  const [first = '', ...rest] = args
  if (command === SERVER_COMMAND && !Object.hasOwn(BUNDLED_SERVERS, first)) {
    throw new Error(`"${first}" is not a bundled server. There are ${Object.keys(BUNDLED_SERVERS).join(', ')}.`)
  }
  const script = command === SERVER_COMMAND ? context.runtime.bundledServer(first) : first
  const nodeEnv = { ...env, ELECTRON_RUN_AS_NODE: '1' }
  return { kind: 'local', command: context.runtime.executable, args: [script, ...rest], env: nodeEnv, cwd }
}

function remoteLaunch(config: ServerConfig, hasSecrets: boolean, context: LaunchContext): RemoteLaunch {
  const url = URL.parse(config.url ?? '')
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('The address must begin with https:// or http://.')
  const maySendSecrets = !needsPlainHttpConsent(url.href) || config.plainHttpConsent === url.origin
  if (hasSecrets && !maySendSecrets) throw new Error(PLAIN_HTTP_REFUSAL)
  const headers = { ...config.headers }
  // fetch refuses an address with a password in it.
  if (url.username || url.password) {
    const credentials = `${unescape(url.username)}:${unescape(url.password)}`
    const encoded = Buffer.from(credentials).toString('base64')
    context.learnSecret(encoded)
    headers.Authorization ??= `Basic ${encoded}`
    url.username = url.password = ''
  }
  return { kind: 'remote', url, headers, transport: config.transport, oauth: config.oauth, maySendSecrets }
}

function variablesFromFile(path: string, context: LaunchContext): Record<string, string> {
  if (!existsSync(path)) throw new Error(`The env file ${path} does not exist.`)
  const entries = Object.entries(readEnvFile(path)).map(([name, value = '']) => [name, value] as const)
  return Object.fromEntries(entries.filter(([, value]) => !context.isModelKey(value)))
}

export async function resolveLaunch(written: ServerConfig, context: LaunchContext): Promise<Launch> {
  const cwd = resolve(context.home, expand(written.cwd ?? '', context))
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The working folder ${cwd} does not exist. Make it, or edit the server.`)
  }
  const fromFile = written.envFile ? variablesFromFile(resolve(cwd, expand(written.envFile, context)), context) : {}
  let hasSecrets = secretIds(written).length > 0
  function learnSecret(secret: string): void {
    hasSecrets = true
    context.learnSecret(secret)
  }

  const scope = { ...context, learnSecret, variables: { ...context.variables, ...fromFile } }
  const expanded = mapStrings(launchFields(written), (text) => expand(text, scope))
  const config = { ...expanded, env: { ...fromFile, ...expanded.env } }
  for (const secret of secretsIn({ ...config, secret: written.secret })) learnSecret(secret)
  const launch = config.url ? remoteLaunch(config, hasSecrets, context) : await localLaunch(config, cwd, context)
  // The data folder may be moved without ending grants.
  return { ...launch, digest: digest(mapStrings(config, (text) => text.replaceAll(context.dataFolder, ''))) }
}
