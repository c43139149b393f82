import { type ChatEvent, type LoggedEvent, textOf } from '../../shared/chat-events.ts'
import type { SearchHit } from '../../shared/chats.ts'
import { shorten } from '../../shared/text.ts'
import type { Database } from './database.ts'

const MAX_HITS = 40
const UNSPACED_SCRIPTS =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu

/** Scripts without spaces are indexed a character at a time, and found as phrases. */
const toWords = (text: string): string => text.normalize('NFKC').replaceAll(UNSPACED_SCRIPTS, ' $& ')

function searchableText(event: ChatEvent): string {
  if (event.type === 'user') return event.text
  return event.type === 'reply' ? textOf(event) : ''
}

function snippetOf(text: string, term: string): string {
  const start = Math.max(0, text.toLowerCase().indexOf(term.toLowerCase()) - 24)
  return `${start > 0 ? '…' : ''}${shorten(text.slice(start, start + 200).replaceAll(/\s+/g, ' '), 120)}`.toWellFormed()
}

export interface SearchIndex {
  add(event: LoggedEvent): void
  remove(event: LoggedEvent): void
  /** The newest messages that hold every word of the query. The last word may be unfinished. */
  search(query: string, mask: (text: string) => string): SearchHit[]
}

export function createSearchIndex(database: Database): SearchIndex {
  const write = (sql: string) => (event: LoggedEvent) => {
    const text = searchableText(event)
    if (text) database.run(sql, event.id, toWords(text))
  }
  return {
    add: write('INSERT INTO words (rowid, text) VALUES (?, ?)'),
    remove: write(`INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)`),
    search(query, mask) {
      const terms = query.split(/[\s\0]+/).filter(Boolean)
      const [first] = terms
      if (!first) return []
      const match = `${terms.map((term) => `"${toWords(term).replaceAll('"', '""')}"`).join(' ')}*`
      const sql = `SELECT chat_id AS chatId, title, events.id AS eventId, data
        FROM words CROSS JOIN events ON events.id = words.rowid CROSS JOIN chats ON chats.id = chat_id
        WHERE words MATCH ? AND NOT deleted ORDER BY words.rowid DESC LIMIT ${MAX_HITS}`
      return database.all<Omit<SearchHit, 'snippet'> & { data: string }>(sql, match).map(({ data, ...hit }) => ({
        ...hit,
        // Masked before it is cut, since half of a secret would not be recognised.
        snippet: snippetOf(mask(searchableText(JSON.parse(data) as ChatEvent)), first),
      }))
    },
  }
}
