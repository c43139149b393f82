import type { Rule } from '../../shared/rules.ts'
import type { Database } from './database.ts'

export interface RuleStore {
  all(): Rule[]
  save(rule: Rule): void
  remove(id: string): void
  keepSnapshot(digest: string, text: string): void
  snapshot(digest: string): string | undefined
}

export function createRuleStore(database: Database): RuleStore {
  return {
    all: () =>
      database
        .all<{ rule: string }>('SELECT rule FROM rules ORDER BY rowid')
        .map((row) => JSON.parse(row.rule) as Rule),
    save(rule) {
      const sql = 'INSERT INTO rules VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET rule = excluded.rule'
      database.run(sql, rule.id, rule.chatId ?? null, JSON.stringify(rule))
    },
    remove: (id) => void database.run('DELETE FROM rules WHERE id = ?', id),
    keepSnapshot: (digest, text) => void database.run('INSERT OR IGNORE INTO snapshots VALUES (?, ?)', digest, text),
    snapshot: (digest) => database.get<{ text: string }>('SELECT text FROM snapshots WHERE digest = ?', digest)?.text,
  }
}
