import type { Settings } from '../shared/settings.ts'
import type { Publish } from '../shared/updates.ts'
import type { ServeApp } from './apps/frames.ts'
import type { Runtime } from './config/built-in.ts'
import type { Variables } from './config/environment.ts'
import type { Store } from './config/store.ts'
import type { Keyring, StoredSecrets } from './config/vault.ts'
import type { FitImage } from './model/images.ts'

/** What the app remembers between runs, apart from settings and chats. */
export interface AppState {
  lastChat?: string
  heldServers?: string[]
  /** A digest for each set of domains that the user has let a server's apps reach. */
  appConsents?: string[]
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
  /** Asks the user for files or folders. Gives none if they cancel. */
  choosePaths: (kind: 'bundle' | 'file' | 'directory', multiple: boolean) => Promise<string[]>
  serveApp: ServeApp
  publish: Publish
}
