// From a config to an open connection, within the server's time limit.
import { setImmediate } from 'node:timers/promises'
import type { ServerConfig } from '../../shared/server-config.ts'
import { DEFAULT_START_SECONDS } from '../../shared/servers.ts'
import type { Launch } from '../config/launch.ts'
import type { Vault } from '../config/vault.ts'
import type { Connection, ConnectionOptions } from './connection.ts'
import type { SignInNeeded } from './link.ts'
import type { OAuthOptions } from './oauth.ts'
import { signInStore } from './sign-ins.ts'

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

export function createDialer(dialerOptions: DialerOptions): Dialer {
  const { version, vault, mask, shellVariables, resolveLaunch, fetch, openBrowser } = dialerOptions
  const oauthOptions = (name: string): OAuthOptions => ({ fetch, openBrowser, store: signInStore(vault, name) })
  let lastStart = Promise.resolve()

  return {
    prepare: () => void shellVariables().then(() => import('./connection.ts')),
    async connect(name, config, options) {
      const [launch, { openConnection }] = await Promise.all([resolveLaunch(config), import('./connection.ts')])
      // Starting a process holds this one up for some milliseconds, so each start gets a turn of the event loop.
      await (lastStart = lastStart.then(() => setImmediate()))
      const seconds = config.startTimeoutSeconds ?? DEFAULT_START_SECONDS
      const late = new AbortController()
      const tooSlow = new Error(`It did not answer within ${seconds} s. See its log, or give it longer to start.`)
      const timer = setTimeout(() => late.abort(tooSlow), seconds * 1000)
      const signal = AbortSignal.any([options.signal, late.signal])
      return openConnection(launch, { ...options, signal, version, mask, oauth: oauthOptions(name) }).finally(() =>
        clearTimeout(timer),
      )
    },
    async signIn(name, config, challenge, signal) {
      const [launch, { createOAuth }] = await Promise.all([resolveLaunch(config), import('./oauth.ts')])
      if (launch.kind !== 'remote') throw new Error('Only a remote server has a sign-in.')
      await createOAuth(launch, oauthOptions(name)).signIn(challenge, signal)
    },
  }
}
