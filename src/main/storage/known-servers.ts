import type { ServerFacts, ToolOutline } from '../../shared/servers.ts'
import type { Database } from './database.ts'

/** Enough of a server's last run to list it without starting it, or reading its tool definitions. */
export interface KnownServer extends Pick<ServerFacts, 'offers'> {
  tools: ToolOutline[]
}

export interface KnownServers {
  get(name: string, configDigest: string): KnownServer | undefined
  facts(name: string): ServerFacts | undefined
  set(name: string, configDigest: string, outline: KnownServer, facts: ServerFacts): void
}

export function createKnownServers(database: Database): KnownServers {
  return {
    get(name, configDigest) {
      const sql = 'SELECT outline FROM known_servers WHERE name = ? AND config_digest = ?'
      const row = database.get<{ outline: string }>(sql, name, configDigest)
      return row && (JSON.parse(row.outline) as KnownServer)
    },
    facts(name) {
      const row = database.get<{ facts: string }>('SELECT facts FROM known_servers WHERE name = ?', name)
      return row && (JSON.parse(row.facts) as ServerFacts)
    },
    set(name, configDigest, outline, facts) {
      const values = [name, configDigest, JSON.stringify(outline), JSON.stringify(facts)]
      database.run('REPLACE INTO known_servers VALUES (?, ?, ?, ?)', ...values)
    },
  }
}
