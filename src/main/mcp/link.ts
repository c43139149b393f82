import type { Client, Transport } from '@modelcontextprotocol/client'

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024
export const MAX_MESSAGE_DEPTH = 200
export const TOO_LARGE = 'It sent a message larger than 64 MB, the limit.'
export const TOO_DEEP = `It sent a message nested deeper than ${MAX_MESSAGE_DEPTH} levels, the limit.`
export const OUTCOME_UNKNOWN =
  'The outcome of this call is unknown: it may or may not have taken effect. It was not sent again.'

export interface Ending {
  cause: string
  /** False where starting again would only meet the same end. */
  restart: boolean
}

/** One way to greet a server. */
export interface Handshake {
  transport(): Transport
  /** `auto` probes for the 2026 revision first, and `legacy` begins with `initialize`. */
  mode: 'auto' | 'legacy'
  /** Whether to try this one, given why the first failed. */
  suits?(error: unknown): boolean
  /** Whether this one got far enough for its own failure to be the one reported. */
  gotFurther?(error: unknown): boolean
}

/** The way to a server, below the protocol: a process, or an address. */
export interface Link {
  handshakes: Handshake[]
  onGreeted?(client: Client): void
  /** Settles when the link ends by itself. */
  ended: Promise<Ending>
  /** Turns an error of the SDK into one that names the cause. */
  explain(error: unknown): Promise<Error>
  close(): Promise<void>
}

/** The request surely did not reach the server's tool, so its outcome is not in doubt. */
export class NotSent extends Error {}

/** The server has forgotten its session. The request can be sent again on a new one. */
export class SessionLost extends NotSent {}

/** The server wants a sign-in, or one with more scopes. The request can be sent again after it. */
export class SignInNeeded extends NotSent {
  readonly challenge: { scope?: string; resourceMetadataUrl?: URL }

  constructor(challenge: SignInNeeded['challenge']) {
    super('This server needs you to sign in.')
    this.challenge = challenge
  }
}
