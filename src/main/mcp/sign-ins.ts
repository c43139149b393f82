import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client'
import type { Vault } from '../config/vault.ts'

export interface Credentials {
  client?: StoredOAuthClientInformation
  tokens?: StoredOAuthTokens
  /** The loopback port that the client was registered with. */
  port?: number
  /** All scopes asked for so far. A step-up adds to them. */
  scope?: string
}

/** One server's sign-in, kept as a secret. It counts only for the address that it was made at. */
export interface SignInStore {
  get(url: string): Credentials
  set(url: string, credentials: Credentials): void
  isSignedIn(): boolean
  /** Gives the way to undo it. */
  clear(): () => void
  moveTo(server: string): void
}

const idOf = (server: string): string => `sign-in:${server}`

export function signInStore(vault: Vault, server: string): SignInStore {
  const id = idOf(server)
  const read = (): Credentials & { url?: string } => JSON.parse(vault.get(id) ?? '{}') as Credentials
  const learn = ({ tokens, client }: Credentials): void =>
    [tokens?.access_token, tokens?.refresh_token, client?.client_secret].forEach((secret) => vault.learn(secret ?? ''))

  return {
    get(url) {
      const credentials = read()
      learn(credentials)
      return credentials.url === url ? credentials : {}
    },
    set(url, credentials) {
      learn(credentials)
      vault.set(id, JSON.stringify({ ...credentials, url }))
    },
    isSignedIn: () => read().tokens !== undefined,
    clear() {
      const value = vault.get(id)
      vault.delete(id)
      return () => value && vault.set(id, value)
    },
    moveTo(other) {
      const value = vault.get(id)
      if (value) vault.set(idOf(other), value)
      vault.delete(id)
    },
  }
}
