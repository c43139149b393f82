import type { ServerEntry } from '../config/server-list.ts'
import { createServer, type Server, type ServerOptions } from './server.ts'

/** The servers of the config, each with its own life. */
export interface Servers {
  all(): Server[]
  get(name: string): Server
  /** Makes the set match the config. It starts nothing. */
  configure(entries: ServerEntry[]): void
  /** Starts, side by side, the servers that should run now. Gives the waits for those whose tools are not known yet. */
  warm(): Map<string, Promise<unknown>>
  stop(): Promise<void>
}

export function createServers(shared: Omit<ServerOptions, 'isAnyStarting'>): Servers {
  let servers = new Map<string, Server>()
  const leaving = new Set<Promise<void>>()
  const options = { ...shared, isAnyStarting: () => servers.values().some((server) => server.isStarting()) }

  function configure(entries: ServerEntry[]): void {
    const before = servers
    const names = new Set(entries.map(({ name }) => name))
    for (const [name, server] of before) {
      if (names.has(name)) continue
      const stopping: Promise<void> = server.stop().finally(() => leaving.delete(stopping))
      leaving.add(stopping)
    }
    // A new server may be one that is still leaving: renamed, or brought back by an undo.
    const left = Promise.allSettled(leaving)
    servers = new Map(
      entries.map((entry) => [entry.name, before.get(entry.name) ?? createServer(entry, options, left)]),
    )
    for (const entry of entries) before.get(entry.name)?.configure(entry)
  }

  return {
    all: () => [...servers.values()],
    get(name) {
      const server = servers.get(name)
      if (!server) throw new Error(`There is no server named "${name}".`)
      return server
    },
    configure,
    warm() {
      const waits = new Map<string, Promise<unknown>>()
      for (const [name, server] of servers) {
        const wait = server.warm()
        if (wait) waits.set(name, wait)
      }
      return waits
    },
    async stop() {
      configure([])
      await Promise.all(leaving)
    },
  }
}
