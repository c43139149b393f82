import { randomUUID } from 'node:crypto'
import type { ChatOptions, ChatSummary } from '../../shared/chats.ts'
import { type Draft, EMPTY_DRAFT } from '../../shared/content.ts'
import { addUsage, NO_USAGE, type Usage } from '../../shared/models.ts'
import type { Database } from './database.ts'

export interface StoredChat extends ChatSummary {
  head: number | null
  options: ChatOptions
  usage: Usage
  context?: { used: number; limit: number }
  queued?: Draft
}

interface SummaryRow {
  id: string
  title: string
  updatedAt: number
  pinned: number
  running: number
}

type JsonColumn = 'options' | 'usage' | 'context' | 'queued' | 'draft'
type Change = Partial<Pick<StoredChat, 'title' | 'pinned' | 'running' | Exclude<JsonColumn, 'draft'>>> & {
  draft?: Draft
  deleted?: boolean
}

const SUMMARY = 'id, title, updated_at AS updatedAt, pinned, running'
const LISTED = 'head IS NOT NULL AND NOT deleted'
const UNSETTLED = '(head IS NULL OR deleted OR running)'

const toSummary = ({ id, title, updatedAt, pinned, running }: SummaryRow): ChatSummary => ({
  id,
  title,
  updatedAt,
  pinned: pinned === 1,
  running: running === 1,
})
const parse = <T>(json: string | null | undefined): T | undefined => (json ? (JSON.parse(json) as T) : undefined)

function toColumn(value: Change[keyof Change]): string | number | null {
  if (typeof value === 'boolean') return Number(value)
  return typeof value === 'object' ? JSON.stringify(value) : (value ?? null)
}

export interface ChatStore {
  /** The one chat that has no message yet, made if there is none. */
  blank(): string
  has(id: string): boolean
  get(id: string): StoredChat
  options(id: string): ChatOptions
  draft(id: string): Draft
  /** With `title`, only the chats whose title holds it. */
  list(limit: number, title?: string): ChatSummary[]
  idsOf(state: 'running' | 'deleted'): string[]
  update(id: string, change: Change): void
  /** Adds to the chat's usage. */
  spend(id: string, usage: Usage): void
  /** Chats that switch off any tool of any server. */
  withSwitches(): StoredChat[]
  purge(id: string): void
}

export function createChatStore(database: Database): ChatStore {
  const ids = (where: string): string[] =>
    database.all<{ id: string }>(`SELECT id FROM chats WHERE ${where}`).map(({ id }) => id)

  const read = <T>(id: string, column: JsonColumn): T | undefined =>
    parse(database.get<{ json: string | null }>(`SELECT ${column} AS json FROM chats WHERE id = ?`, id)?.json)

  function update(id: string, change: Change): void {
    const assignments = Object.keys(change).map((column) => `${column} = ?`)
    database.run(`UPDATE chats SET ${assignments.join()} WHERE id = ?`, ...Object.values(change).map(toColumn), id)
  }

  function get(id: string): StoredChat {
    const row = database.get<SummaryRow & { head: number | null } & Record<JsonColumn, string | null>>(
      `SELECT ${SUMMARY}, head, options, usage, context, queued FROM chats WHERE id = ?`,
      id,
    )
    if (!row) throw new Error('This chat no longer exists.')
    return {
      ...toSummary(row),
      head: row.head,
      options: parse(row.options) ?? {},
      usage: parse(row.usage) ?? NO_USAGE,
      context: parse(row.context),
      queued: parse(row.queued),
    }
  }

  return {
    blank() {
      const [existing] = ids(`${UNSETTLED} AND head IS NULL AND NOT deleted`)
      if (existing) return existing
      const id = randomUUID()
      database.run('INSERT INTO chats (id, updated_at) VALUES (?, ?)', id, Date.now())
      return id
    },
    has: (id) => database.get('SELECT 1 FROM chats WHERE id = ? AND NOT deleted', id) !== undefined,
    get,
    options: (id) => read(id, 'options') ?? {},
    draft: (id) => read(id, 'draft') ?? EMPTY_DRAFT,
    list: (limit, title = '') =>
      database
        .all<SummaryRow>(
          `SELECT ${SUMMARY} FROM chats WHERE ${LISTED} AND instr(folded(title), folded(?))
           ORDER BY pinned DESC, updated_at DESC LIMIT ?`,
          title,
          limit,
        )
        .map(toSummary),
    idsOf: (state) => ids(`${UNSETTLED} AND ${state}`),
    update,
    spend: (id, usage) => update(id, { usage: addUsage(read(id, 'usage') ?? NO_USAGE, usage) }),
    withSwitches: () => ids(`options ->> 'off' IS NOT NULL`).map(get),
    purge: (id) => void database.run('DELETE FROM chats WHERE id = ?', id),
  }
}
