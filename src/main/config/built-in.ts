// Commands that the app itself provides, so that servers.json holds no path into the installation.
import type { ServerConfig } from '../../shared/server-config.ts'

/** Runs one of the bundled servers, named by its first argument. */
export const SERVER_COMMAND = 'gatehouse-server'
/** Runs a script on the app's own Node. */
export const NODE_COMMAND = 'gatehouse-node'

export const BUNDLED_SERVERS: Record<string, ServerConfig> = {
  math: { command: SERVER_COMMAND, args: ['math'] },
  notes: { command: SERVER_COMMAND, args: ['notes', '${dataFolder}/notes.json'] },
  docs: { command: SERVER_COMMAND, args: ['docs', '${dataFolder}/documents'] },
}

export interface Runtime {
  /** Electron's binary, which acts as Node when `ELECTRON_RUN_AS_NODE` is set. */
  executable: string
  bundledServer(name: string): string
}
