import type { SecretStorage } from '../../shared/settings.ts'
import { createMasker, type Masker } from './masker.ts'
import type { Store } from './store.ts'

/** The system's keyring. */
export interface Keyring {
  isAvailable(): boolean
  seal(text: string): string
  open(sealed: string): string
}

export type StoredSecrets = Record<string, { sealed: string } | { plain: string }>

export interface Vault extends Masker {
  storage(): SecretStorage
  get(id: string): string | undefined
  idOf(value: string, prefix: string): string | undefined
  /** Keeps a secret for this run, and durably where it can. */
  set(id: string, value: string): void
  delete(id: string): void
  isDurable(id: string): boolean
  /** Stores every secret in the way that is now possible, after the user has chosen one. */
  restore(): void
}

interface VaultOptions {
  file: Store<StoredSecrets>
  keyring: Keyring
  fallback: () => 'run' | 'file' | undefined
}

export function createVault({ file, keyring, fallback }: VaultOptions): Vault {
  const { learn, mask, begunIn } = createMasker()
  let opened: Map<string, string> | undefined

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
    begunIn,
    mask(text, shortest) {
      secrets()
      return mask(text, shortest)
    },
  }
}
