import { isDeepStrictEqual } from 'node:util'
import { untilAborted } from '../../shared/abort.ts'
import { isToolOn, type ServerFacts, type ServerSummary, toolTokens } from '../../shared/servers.ts'
import { isVisibleTo } from '../../shared/tools.ts'
import type { Publish } from '../../shared/updates.ts'
import { digest } from '../config/digest.ts'
import { launchFields } from '../config/launch.ts'
import { replaceReferences } from '../config/secret-references.ts'
import type { ServerEntry } from '../config/server-list.ts'
import type { Vault } from '../config/vault.ts'
import type { KnownServer, KnownServers } from '../storage/known-servers.ts'
import type { Connection } from './connection.ts'
import type { Dialer } from './dial.ts'
import { createJournal, type Journal } from './journal.ts'
import { createLifecycle, type Life } from './lifecycle.ts'
import { SessionLost, SignInNeeded } from './link.ts'
import { signInStore } from './sign-ins.ts'

/** Asks the user to sign in, and gives whether they did. */
export type AskSignIn = () => Promise<boolean>

export interface Server {
  readonly name: string
  readonly log: Journal
  readonly trace: Journal
  entry(): ServerEntry
  summary(): ServerSummary
  /** From this run or an earlier one. */
  facts(): ServerFacts | undefined
  /** Whether the model is told of its tools. */
  isOffered(): boolean
  isStarting(): boolean
  configure(entry: ServerEntry): void
  /** Starts it if it should run now. Where its tools are not known yet, gives the wait for them. */
  warm(): Promise<unknown> | undefined
  /** Runs `work` on the connection, and again on a new session or sign-in if the server turned it away unseen. */
  use<T>(work: (connection: Connection) => Promise<T>, signal: AbortSignal, askSignIn?: AskSignIn): Promise<T>
  restart(): void
  signIn(): Promise<void>
  cancelSignIn(): void
  signOut(): void
  stop(): Promise<void>
}

export interface ServerOptions {
  dialer: Dialer
  vault: Vault
  known: KnownServers
  publish: Publish
  isAnyStarting: () => boolean
}

const MAX_RESENDS = 2

function outline({ tools, offers }: ServerFacts): KnownServer {
  const forModel = tools.filter((tool) => isVisibleTo(tool, 'model'))
  return { offers, tools: forModel.map((tool) => ({ name: tool.name, tokens: toolTokens(tool) })) }
}

export function createServer(first: ServerEntry, options: ServerOptions, mayStart: Promise<unknown>): Server {
  const { dialer, vault, known, publish, isAnyStarting } = options
  const { name } = first
  const mask = (text: string): string => vault.mask(text)
  const journal = (): Journal => createJournal(mask, () => publish({ type: 'changed', topic: 'journal' }))
  const [log, trace] = [journal(), journal()]
  const signIns = signInStore(vault, name)
  let entry = first
  let remembered = known.get(name, configDigest())
  let facts: ServerFacts | undefined
  let challenge: SignInNeeded['challenge'] = {}
  let signingIn = new AbortController()

  function configDigest(): string {
    return digest(replaceReferences(launchFields(entry.config), (id) => vault.get(id)))
  }

  function unavailable(): string | undefined {
    if (entry.held) return 'It was changed outside Gatehouse, and is held until that is confirmed on the Servers page.'
    return entry.problem ?? (entry.config.disabled ? 'It is switched off.' : undefined)
  }

  function onFacts(fresh: ServerFacts): void {
    if (facts && digest(facts) === digest(fresh)) return
    facts = fresh
    remembered = outline(fresh)
    publish({ type: 'changed', topic: 'servers' })
    try {
      known.set(name, configDigest(), remembered, fresh)
    } catch {
      // Only a cache: without it, the server starts with the app next time.
    }
  }

  function onLife(life: Life): void {
    if (life.state !== 'idle') log.add({ source: 'app', text: 'error' in life ? life.error : `It is ${life.state}.` })
    publish({ type: 'changed', topic: 'servers', isSettled: !isAnyStarting() })
  }

  function noteChallenge(error: unknown): never {
    if (error instanceof SignInNeeded) challenge = error.challenge
    throw error
  }

  const onOffersChanged = (): void => publish({ type: 'changed', topic: 'offers' })
  const lifecycle = createLifecycle(
    (signal) =>
      dialer.connect(name, entry.config, { log, trace, signal, onFacts, onOffersChanged }).catch(noteChallenge),
    onLife,
    mayStart,
  )
  const connect = (): Promise<Connection> => {
    const reason = unavailable()
    return reason ? Promise.reject(new Error(reason)) : lifecycle.connection()
  }

  function restart(): void {
    void lifecycle.stop()
    connect().catch(() => {})
  }

  return {
    name,
    log,
    trace,
    entry: () => entry,
    summary() {
      const { config, held, problem, revision } = entry
      const life = lifecycle.life()
      const error = problem ?? ('error' in life ? mask(life.error) : undefined)
      const fixed = (held && 'held') || (problem && 'failed') || (config.disabled && 'off')
      return {
        name,
        config,
        revision,
        state: fixed || life.state,
        error,
        tools: remembered?.tools.filter((tool) => isToolOn(config, tool.name)),
        offers: remembered?.offers ?? { prompts: false, resources: false },
        signedIn: Boolean(config.url) && signIns.isSignedIn(),
      }
    },
    facts: () => (facts ??= remembered && known.facts(name)),
    isOffered() {
      const life = lifecycle.life()
      return !unavailable() && !('gaveUp' in life && life.gaveUp) && remembered !== undefined
    },
    isStarting: () => lifecycle.life().state === 'starting',
    configure(next) {
      const wasAvailable = !unavailable()
      const launchChanged = !isDeepStrictEqual(launchFields(entry.config), launchFields(next.config))
      entry = next
      if (launchChanged) [facts, remembered] = [undefined, known.get(name, configDigest())]
      if (launchChanged || wasAvailable === Boolean(unavailable())) void lifecycle.stop()
    },
    warm() {
      const { state } = lifecycle.life()
      if (state === 'idle' && (!remembered || entry.config.startWithApp)) connect().catch(() => {})
      const life = lifecycle.life()
      return life.state === 'starting' && !remembered ? life.ready.catch(() => {}) : undefined
    },
    async use(work, signal, askSignIn) {
      for (let resends = 0; ; resends++) {
        let connection: Connection | undefined
        try {
          connection = await untilAborted(connect(), signal)
          return await work(connection).catch(noteChallenge)
        } catch (error) {
          if (resends === MAX_RESENDS) throw error
          if (error instanceof SessionLost && connection) lifecycle.retire(connection)
          else if (!(error instanceof SignInNeeded && (await askSignIn?.()))) throw error
        }
      }
    },
    restart,
    async signIn() {
      signingIn.abort()
      signingIn = new AbortController()
      await dialer.signIn(name, entry.config, challenge, signingIn.signal)
      publish({ type: 'changed', topic: 'servers' })
      connect().catch(() => {})
    },
    cancelSignIn: () => signingIn.abort(),
    signOut() {
      signIns.clear()
      restart()
    },
    stop() {
      // Nothing that still holds this object may start it again.
      entry = { ...entry, problem: 'It was removed or renamed.' }
      signingIn.abort()
      return lifecycle.stop()
    },
  }
}
