import type { Settings } from '../shared/settings.ts'
import type { Publish } from '../shared/updates.ts'
import type { Runtime } from './config/built-in.ts'
import type { Variables } from './config/environment.ts'
import type { Store } from './config/store.ts'
import type { Keyring, StoredSecrets } from './config/vault.ts'
import type { FitImage } from './model/images.ts'

/** What the app remembers between runs, apart from settings and chats. */
export interface AppState {
  lastChat?: string
  heldServers?: string[]
}

/** All that the core needs from the world around it. In the app, that is Electron. */
export interface Host {
  version: string
  dataFolder: string
  home: string
  variables: Variables
  envFiles: string[]
  runtime: Runtime
  settingsFile: Store<Settings>
  secretsFile: Store<StoredSecrets>
  stateFile: Store<AppState>
  keyring: Keyring
  fetch: typeof globalThis.fetch
  fitImage: FitImage
  openBrowser: (url: string) => Promise<void>
  /** Asks the user where to save a file. Gives nothing if they cancel. */
  chooseSavePath: (suggestedName: string) => Promise<string | undefined>
  publish: Publish
}
