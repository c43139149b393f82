import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { messageOf } from '../../shared/text.ts'
import { MIGRATIONS } from './migrations.ts'

export interface Database {
  run(sql: string, ...values: SQLInputValue[]): number
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[]
  /** All of `work` reaches the disk, or none. Transactions may nest. */
  transaction<T>(work: () => T): T
  /**
   * A commit survives any crash of the app at once, and a power cut a moment later. What `work` commits survives
   * both before this returns.
   */
  durably<T>(work: () => T): T
  close(): void
}

const FLUSH_AFTER_MS = 250
const SQLITE_FULL = 13
const SQLITE_DAMAGED = [11, 26]

function explain(error: unknown, path: string): Error {
  const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff
  if (code === SQLITE_FULL) return new Error('The disk is full, so nothing more can be saved. Free some space.')
  if (SQLITE_DAMAGED.includes(code)) {
    return new Error(`${path} is damaged, and was left as it is. Restore a backup, or move it away to start afresh.`)
  }
  return new Error(`${path} could not be used: ${messageOf(error)}. Check that its disk has space and can be written.`)
}

/** Opens the database and brings it up to date. One from a newer version is refused untouched. */
export function openDatabase(path: string): Database {
  const explained = <T>(work: () => T): T => {
    try {
      return work()
    } catch (error) {
      throw explain(error, path)
    }
  }
  const sqlite = explained(() => new DatabaseSync(path))
  // SQLite's own lower() knows only ASCII.
  sqlite.function('folded', { deterministic: true }, (text) => String(text).toLowerCase())
  const exec = (sql: string): void => explained(() => sqlite.exec(sql))
  const statements = new Map<string, StatementSync>()
  const prepare = (sql: string): StatementSync => {
    const statement = statements.get(sql) ?? sqlite.prepare(sql)
    statements.set(sql, statement)
    return statement
  }

  let flushing: NodeJS.Timeout | undefined
  function flush(): void {
    flushing = undefined
    try {
      sqlite.exec('PRAGMA wal_checkpoint(PASSIVE)')
    } catch {
      // It has been closed, which flushes too, or the next write will report what is wrong.
    }
  }

  const database: Database = {
    run(sql, ...values) {
      flushing ??= setTimeout(flush, FLUSH_AFTER_MS).unref()
      return explained(() => Number(prepare(sql).run(...values).lastInsertRowid))
    },
    get: <Row>(sql: string, ...values: SQLInputValue[]) => explained(() => prepare(sql).get(...values) as Row),
    all: <Row>(sql: string, ...values: SQLInputValue[]) => explained(() => prepare(sql).all(...values) as Row[]),
    transaction(work) {
      if (sqlite.isTransaction) return work()
      database.run('BEGIN IMMEDIATE')
      try {
        const result = work()
        database.run('COMMIT')
        return result
      } catch (error) {
        if (sqlite.isTransaction) exec('ROLLBACK')
        throw error
      }
    },
    durably(work) {
      exec('PRAGMA synchronous = FULL')
      try {
        return work()
      } finally {
        exec('PRAGMA synchronous = NORMAL')
      }
    },
    close: () => sqlite.close(),
  }

  try {
    const format = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
    if (format > MIGRATIONS.length) {
      throw new Error(`${path} was written by a newer version of Gatehouse, and was left as it is. Update the app.`)
    }

    exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
    for (const [index, step] of MIGRATIONS.entries()) {
      if (index >= format) database.transaction(() => exec(`${step}; PRAGMA user_version = ${index + 1}`))
    }
  } catch (error) {
    sqlite.close()
    throw error
  }
  return database
}
