import type { ChatEvent, LoggedEvent, Reply } from '../../shared/chat-events.ts'
import type { History } from '../../shared/chats.ts'
import type { Database } from './database.ts'

interface EventRow {
  id: number
  parent: number | null
  at: number
  data: string
}

const PAGE_EVENTS = 20

const toEvent = ({ data, ...place }: EventRow): LoggedEvent => ({ ...(JSON.parse(data) as ChatEvent), ...place })

/** The window has no use for a prefix, which can be large. It only needs to know that an event stands there. */
export function forWindow(event: LoggedEvent): LoggedEvent {
  return event.type === 'prefix' ? { ...event, system: '', tools: [] } : event
}

export interface EventStore {
  /** Logs an event, and makes it the chat's head. */
  append(chatId: string, parent: number | null, event: ChatEvent): LoggedEvent
  get(chatId: string, id: number): LoggedEvent | undefined
  /** The whole branch that ends in `last`. */
  branch(last: number | null): LoggedEvent[]
  /** The end of that branch: some whole turns, and at least back to `including`. */
  page(chatId: string, last: number | null, including?: number): History
  /** Makes the chat's head the newest end of a branch through this event. */
  checkOut(chatId: string, id: number): void
  /** The events of every branch. */
  all(chatId: string): LoggedEvent[]
  /** The reply of a call, on whichever branch it is. */
  replyWith(chatId: string, callId: string): number | undefined
  partialReply(chatId: string): Reply | undefined
  setPartialReply(chatId: string, reply: Reply | undefined): void
}

export function createEventStore(database: Database): EventStore {
  /** Walks from `last` towards the first event, until it is at a user's message and `steps` and `before` are passed. */
  const walk = (last: number | null, steps: number, before: number): LoggedEvent[] =>
    database
      .all<EventRow>(
        `WITH RECURSIVE path (id, parent, type, steps) AS (
           SELECT id, parent, type, 1 FROM events WHERE id = ?
           UNION ALL
           SELECT e.id, e.parent, e.type, steps + 1 FROM path JOIN events e ON e.id = path.parent
           WHERE steps < ? OR path.id > ? OR path.type != 'user')
         SELECT id, events.parent, at, data FROM path JOIN events USING (id)`,
        last,
        steps,
        before,
      )
      .map(toEvent)
      .reverse()
  const childrenOf = (chatId: string, parent: number | null): number[] =>
    database
      .all<{ id: number }>('SELECT id FROM events WHERE chat_id = ? AND parent IS ? ORDER BY id', chatId, parent)
      .map(({ id }) => id)

  return {
    append(chatId, parent, event) {
      const at = Date.now()
      const sql = 'INSERT INTO events (chat_id, parent, at, type, data) VALUES (?, ?, ?, ?, ?)'
      const id = database.run(sql, chatId, parent, at, event.type, JSON.stringify(event))
      database.run('UPDATE chats SET head = ? WHERE id = ?', id, chatId)
      if (event.type === 'user') database.run('UPDATE chats SET updated_at = ? WHERE id = ?', at, chatId)
      return { ...event, id, parent, at }
    },
    get(chatId, id) {
      const sql = 'SELECT id, parent, at, data FROM events WHERE id = ? AND chat_id = ?'
      const row = database.get<EventRow>(sql, id, chatId)
      return row && toEvent(row)
    },
    branch: (last) => walk(last, 0, 0),
    page(chatId, last, including = Number.MAX_SAFE_INTEGER) {
      const events = walk(last, PAGE_EVENTS, including).map(forWindow)
      const versions = events
        .filter((event) => event.type === 'user')
        .map(({ id, parent }) => [id, childrenOf(chatId, parent)] as const)
        .filter(([, ids]) => ids.length > 1)
      return { events, hasEarlier: Boolean(events[0]?.parent), versions: Object.fromEntries(versions) }
    },
    checkOut(chatId, id) {
      const sql = `WITH RECURSIVE below (id) AS (
          SELECT id FROM events WHERE id = ?2 AND chat_id = ?1
          UNION ALL SELECT e.id FROM below JOIN events e ON e.chat_id = ?1 AND e.parent = below.id)
        UPDATE chats SET head = coalesce((SELECT max(id) FROM below), head) WHERE id = ?1`
      database.run(sql, chatId, id)
    },
    all: (chatId) =>
      database
        .all<EventRow>('SELECT id, parent, at, data FROM events WHERE chat_id = ? ORDER BY id', chatId)
        .map(toEvent),
    replyWith: (chatId, callId) =>
      database.get<{ id: number }>(
        `SELECT id FROM events WHERE chat_id = ? AND type = 'reply' AND instr(data, ?) ORDER BY id DESC`,
        chatId,
        `"id":${JSON.stringify(callId)}`,
      )?.id,
    partialReply(chatId) {
      const row = database.get<{ reply: string }>('SELECT reply FROM partial_replies WHERE chat_id = ?', chatId)
      return row && (JSON.parse(row.reply) as Reply)
    },
    setPartialReply(chatId, reply) {
      if (reply) database.run('REPLACE INTO partial_replies VALUES (?, ?)', chatId, JSON.stringify(reply))
      else database.run('DELETE FROM partial_replies WHERE chat_id = ?', chatId)
    },
  }
}
