import { type CallResult, type Decision, isAllowed, type Origin, type RecordedCall } from '../../shared/calls.ts'
import type { RecordFilter } from '../../shared/contract.ts'
import type { JsonObject } from '../../shared/json.ts'
import { ownTurn } from '../own-turn.ts'
import type { Database } from './database.ts'

const CALLS_AT_ONCE = 1000

interface NewCall {
  origin: Origin
  chatId?: string
  callId?: string
  server: string
  tool: string
  proposed: JsonObject
  edited?: JsonObject
  decision: Decision
  rule?: string
}

type CallRow = Omit<RecordedCall, 'proposed' | 'ran' | 'decision'> & {
  proposed: string | null
  edited: string | null
  decision: string
}

function toCall({ proposed, edited, ...row }: CallRow): RecordedCall {
  const decision = JSON.parse(row.decision) as Decision
  const parse = (json: string | null): JsonObject | null => JSON.parse(json ?? 'null') as JsonObject | null
  return { ...row, decision, proposed: parse(proposed), ran: isAllowed(decision) ? parse(edited ?? proposed) : null }
}

export interface RecordStore {
  add(call: NewCall): number
  finish(id: number, result: CallResult): void
  /** Newest first, and in pieces, so that a long record is neither held in memory nor blocks the app. */
  search(filter: RecordFilter, limit?: number): AsyncGenerator<RecordedCall[]>
  usesByRule(): Map<string, number>
  /** Calls that were running when the app last ended. */
  markRunningUnknown(): void
  /** Keeps a chat's decisions, without anything that was said in it. */
  redactChat(chatId: string): void
}

export function createRecordStore(database: Database): RecordStore {
  return {
    add: ({ decision, ...call }) =>
      database.run(
        `INSERT INTO calls (at, origin, chat_id, call_id, server, tool, decision, rule_id, rule, outcome, proposed, edited)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        Date.now(),
        call.origin,
        call.chatId ?? null,
        call.callId ?? null,
        call.server,
        call.tool,
        JSON.stringify(decision),
        'ruleId' in decision ? decision.ruleId : null,
        call.rule ?? null,
        isAllowed(decision) ? 'running' : 'not-run',
        JSON.stringify(call.proposed),
        call.edited ? JSON.stringify(call.edited) : null,
      ),
    finish(id, { outcome, durationMs }) {
      database.run('UPDATE calls SET outcome = ?, duration_ms = ? WHERE id = ?', outcome, durationMs ?? null, id)
    },
    async *search({ text, server, outcome }, limit = Number.MAX_SAFE_INTEGER) {
      const sql = `SELECT calls.id, at, origin, chat_id AS chatId, title AS chatTitle, call_id AS callId, server, tool,
          decision, rule, duration_ms AS durationMs, outcome, proposed, edited
        FROM calls LEFT JOIN chats ON chats.id = chat_id AND NOT deleted
        WHERE calls.id > ?1 AND calls.id <= ?2 AND (?3 IS NULL OR server = ?3) AND (?4 IS NULL OR outcome = ?4)
          AND (?5 IS NULL OR concat_ws(' ', server, tool, title, proposed, edited) LIKE ?5 ESCAPE '\\')
        ORDER BY calls.id DESC LIMIT ?6`
      const pattern = text ? `%${text.replaceAll(/[\\%_]/g, '\\$&')}%` : null
      const newest = database.get<{ id: number | null }>('SELECT max(id) AS id FROM calls')?.id ?? 0
      for (let last = newest, wanted = limit; last > 0 && wanted > 0; last -= CALLS_AT_ONCE) {
        if (last < newest) await ownTurn()
        const rows = database.all<CallRow>(
          sql,
          last - CALLS_AT_ONCE,
          last,
          server ?? null,
          outcome ?? null,
          pattern,
          wanted,
        )
        wanted -= rows.length
        yield rows.map(toCall)
      }
    },
    usesByRule() {
      const sql = 'SELECT rule_id AS id, count(*) AS uses FROM calls WHERE rule_id IS NOT NULL GROUP BY rule_id'
      return new Map(database.all<{ id: string; uses: number }>(sql).map(({ id, uses }) => [id, uses]))
    },
    markRunningUnknown: () => void database.run(`UPDATE calls SET outcome = 'unknown' WHERE outcome = 'running'`),
    redactChat(chatId) {
      const sql = `UPDATE calls SET proposed = NULL, edited = NULL, decision = json_replace(decision, '$.reason', ''),
          rule = substr(rule, 1, instr(rule || ' when ', ' when ') - 1)
        WHERE chat_id = ?`
      database.run(sql, chatId)
    },
  }
}
