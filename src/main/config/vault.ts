import { escape, unescape } from 'node:querystring'
import type { SecretStorage } from '../../shared/settings.ts'
import { MASK } from '../../shared/text.ts'
import type { Store } from './store.ts'

/** The system's keyring. */
export interface Keyring {
  isAvailable(): boolean
  seal(text: string): string
  open(sealed: string): string
}

export type StoredSecrets = Record<string, { sealed: string } | { plain: string }>

/** Masking a shorter value in a result would garble ordinary text. */
export const MASKED_IN_RESULTS = 12
const SHORTEST_SECRET = 4

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)

export interface Vault {
  storage(): SecretStorage
  get(id: string): string | undefined
  idOf(value: string, prefix: string): string | undefined
  /** Keeps a secret for this run, and durably where it can. */
  set(id: string, value: string): void
  delete(id: string): void
  isDurable(id: string): boolean
  /** Stores every secret in the way that is now possible, after the user has chosen one. */
  restore(): void
  /** Has a value masked from now on, without storing it. */
  learn(value: string): void
  mask(text: string, shortest?: number): string
  /** How many characters at the end of a text may be the start of a secret that is masked in results. */
  begunIn(text: string): number
}

interface VaultOptions {
  file: Store<StoredSecrets>
  keyring: Keyring
  fallback: () => 'run' | 'file' | undefined
}

export function createVault({ file, keyring, fallback }: VaultOptions): Vault {
  /** Every spelling of every secret seen in this run, longest first, so that none is masked in part. */
  let spellings: { text: string; length: number }[] = []
  let opened: Map<string, string> | undefined

  function learn(value: string): void {
    if (value.length < SHORTEST_SECRET || spellings.some(({ text }) => text === value)) return
    // Tools put JSON inside JSON, and a password in an address is also seen decoded.
    const texts = new Set([value, inJson(value), inJson(inJson(value)), escape(value.toWellFormed()), unescape(value)])
    spellings = [...spellings, ...[...texts].map((text) => ({ text, length: value.length }))]
    spellings.sort((a, b) => b.text.length - a.text.length)
  }

  /** Opened on first use, since a keyring may ask for a password. */
  function secrets(): Map<string, string> {
    if (opened) return opened
    opened = new Map()
    for (const [id, entry] of Object.entries(file.store)) {
      try {
        opened.set(id, 'plain' in entry ? entry.plain : keyring.open(entry.sealed))
      } catch {
        // The keyring is locked or gone. The entry stays in the file, for a run in which it is back.
      }
    }
    opened.forEach(learn)
    return opened
  }

  const storage = (): SecretStorage => (keyring.isAvailable() ? 'keyring' : (fallback() ?? 'undecided'))

  function write(id: string, value: string | undefined): void {
    const { [id]: before, ...others } = file.store
    const way = value === undefined ? 'run' : storage()
    if (value !== undefined && way === 'keyring') file.store = { ...others, [id]: { sealed: keyring.seal(value) } }
    else if (value !== undefined && way === 'file') file.store = { ...others, [id]: { plain: value } }
    else if (before) file.store = others
  }

  return {
    storage,
    get: (id) => secrets().get(id),
    idOf: (value, prefix) => [...secrets()].find(([id, known]) => known === value && id.startsWith(prefix))?.[0],
    set(id, value) {
      write(id, value)
      secrets().set(id, value)
      learn(value)
    },
    delete(id) {
      write(id, undefined)
      secrets().delete(id)
    },
    isDurable: (id) => id in file.store,
    restore: () => secrets().forEach((value, id) => write(id, value)),
    learn,
    begunIn(text) {
      const long = spellings.filter(({ length }) => length >= MASKED_IN_RESULTS)
      for (let size = Math.min(text.length, long[0]?.text.length ?? 0); size > 0; size--) {
        const end = text.slice(-size)
        if (long.some((secret) => secret.text.startsWith(end))) return size
      }
      return 0
    },
    mask(text, shortest = SHORTEST_SECRET) {
      secrets()
      const hide = (masked: string, secret: (typeof spellings)[number]): string =>
        secret.length >= shortest ? masked.replaceAll(secret.text, MASK) : masked
      return spellings.reduce(hide, text)
    },
  }
}
