// From a config to an open connection, within the server's time limit.
import type { ServerConfig } from '../../shared/server-config.ts'
import { DEFAULT_START_SECONDS } from '../../shared/servers.ts'
import type { Launch } from '../config/launch.ts'
import type { Vault } from '../config/vault.ts'
import { loadInOwnTurn, ownTurn } from '../own-turn.ts'
import type { Connection, ConnectionOptions } from './connection.ts'
import type { SignInNeeded } from './link.ts'
import type { OAuthOptions } from './oauth.ts'
import { signInStore } from './sign-ins.ts'
import { createStartQueue } from './start-queue.ts'

export type DialOptions = Pick<ConnectionOptions, 'log' | 'trace' | 'signal' | 'onFacts' | 'onOffersChanged'>

export interface Dialer {
  /** Loads the SDK and reads the shell's variables now, for a start that is about to be asked for. */
  prepare(): void
  connect(name: string, config: ServerConfig, options: DialOptions): Promise<Connection>
  signIn(name: string, config: ServerConfig, challenge: SignInNeeded['challenge'], signal: AbortSignal): Promise<void>
}

interface DialerOptions extends Omit<OAuthOptions, 'store'> {
  version: string
  vault: Vault
  mask: ConnectionOptions['mask']
  shellVariables: () => Promise<unknown>
  resolveLaunch: (config: ServerConfig) => Promise<Launch>
}

type Connections = typeof import('./connection.ts')

function inTime(seconds: number, open: (late: AbortSignal) => Promise<Connection>): Promise<Connection> {
  const late = new AbortController()
  const tooSlow = new Error(`It did not answer within ${seconds} s. See its log, or give it longer to start.`)
  const timer = setTimeout(() => late.abort(tooSlow), seconds * 1000)
  return open(late.signal).finally(() => clearTimeout(timer))
}

export function createDialer(dialerOptions: DialerOptions): Dialer {
  const { version, vault, mask, shellVariables, resolveLaunch, fetch, openBrowser } = dialerOptions
  const oauthOptions = (name: string): OAuthOptions => ({ fetch, openBrowser, store: signInStore(vault, name) })
  const whenThereIsRoom = createStartQueue()
  let prepared: Promise<Connections> | undefined
  const prepare = (): Promise<Connections> =>
    (prepared ??= shellVariables().then(() => loadInOwnTurn(() => import('./connection.ts'))))

  return {
    // Node loads its fetch when that is first touched.
    prepare: () => void prepare().then(() => loadInOwnTurn(async () => Headers)),
    async connect(name, config, options) {
      // An import may start hundreds of servers at once.
      await ownTurn()
      const [launch, { openConnection }] = await Promise.all([resolveLaunch(config), prepare()])
      const open = (): Promise<Connection> =>
        inTime(config.startTimeoutSeconds ?? DEFAULT_START_SECONDS, (late) => {
          const signal = AbortSignal.any([options.signal, late])
          return openConnection(launch, { ...options, signal, version, mask, oauth: oauthOptions(name) })
        })
      return whenThereIsRoom(open, options.signal)
    },
    async signIn(name, config, challenge, signal) {
      const [launch, { createOAuth }] = await Promise.all([resolveLaunch(config), import('./oauth.ts')])
      if (launch.kind !== 'remote') throw new Error('Only a remote server has a sign-in.')
      await createOAuth(launch, oauthOptions(name)).signIn(challenge, signal)
    },
  }
}
