import type { JournalEntry } from '../../shared/servers.ts'
import { head, shorten } from '../../shared/text.ts'

const KEPT_CHARACTERS = 2 * 1024 * 1024
/** Counted for each entry, so that a flood of empty lines is bounded too. */
const ENTRY_OVERHEAD = 64
const LONGEST_TEXT = 20_000
/** A text is masked before its final cut, so that no secret is left half in view. */
const MASK_MARGIN = 10_000

/** The last 2 MB of a server's log or protocol trace, with secrets masked. */
export interface Journal {
  add(entry: Omit<JournalEntry, 'id' | 'at'>): void
  /** The newest entries that hold the query, oldest first. */
  read(query: string, limit: number): JournalEntry[]
}

export function createJournal(mask: (text: string) => string, onChange: () => void): Journal {
  const entries = new Map<number, JournalEntry>()
  let oldest = 1
  let size = 0

  function clip(text: string): string {
    const masked = mask(shorten(text, LONGEST_TEXT + MASK_MARGIN))
    if (text.length <= LONGEST_TEXT) return masked
    // The clone lets go of the long text, which a slice would keep in memory.
    return structuredClone(`${head(masked, LONGEST_TEXT)}… (cut from ${text.length.toLocaleString('en')} characters)`)
  }

  return {
    add(entry) {
      const id = oldest + entries.size
      const text = clip(entry.text)
      entries.set(id, { ...entry, id, at: Date.now(), text })
      size += text.length + ENTRY_OVERHEAD
      while (size > KEPT_CHARACTERS) {
        size -= (entries.get(oldest)?.text.length ?? 0) + ENTRY_OVERHEAD
        entries.delete(oldest++)
      }
      onChange()
    },
    read(query, limit) {
      const wanted = query.toLowerCase()
      const matches = ({ method = '', text }: JournalEntry): boolean =>
        `${method} ${text}`.toLowerCase().includes(wanted)
      const all = [...entries.values()]
      return (wanted ? all.filter(matches) : all).slice(-limit)
    },
  }
}
