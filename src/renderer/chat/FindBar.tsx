import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { partAsText } from '../../shared/content.ts'
import { stringsIn } from '../../shared/json.ts'
import type { Row } from '../../shared/transcript.ts'
import { type Focus, useApp } from '../state.ts'
import { IconButton } from '../ui/Button.tsx'
import { isComposing } from '../ui/keys.ts'
import { showProblem } from '../ui/toast-store.ts'
import { patternFor } from './marks.ts'
import { loadEarlier } from './history.ts'

function textOf(row: Row): string {
  if (row.kind !== 'call') return row.kind === 'footer' ? '' : row.text
  return [row.tool, ...stringsIn(row.edited ?? row.args), ...(row.result?.parts.map(partAsText) ?? [])].join('\n')
}

/** Newest first, since the reader is at the end. The rows are searched, not the page, which holds only some of them. */
function findIn(rows: Row[], words: string): Focus[] {
  if (!words) return []
  const pattern = patternFor(words)
  const places = rows.flatMap((row) =>
    (textOf(row).match(pattern) ?? []).map((_match, occurrence) => ({
      eventId: row.eventId,
      rowKey: row.key,
      occurrence,
    })),
  )
  return places.reverse()
}

export function FindBar(): ReactNode {
  const rows = useApp((state) => state.transcript.rows)
  const [words, setWords] = useState('')
  const [at, setAt] = useState(0)
  const places = useMemo(() => findIn(rows, words), [rows, words])
  const { eventId, rowKey, occurrence } = places[at] ?? {}

  useEffect(() => void loadEarlier(true).catch(showProblem), [])
  useEffect(() => {
    useApp.setState({ markedWords: words, focus: eventId === undefined ? undefined : { eventId, rowKey, occurrence } })
  }, [words, eventId, rowKey, occurrence])

  const step = (by: number): void => setAt((at + by + places.length) % Math.max(1, places.length))
  const close = (): void => useApp.setState({ isFinding: false, markedWords: '', focus: undefined })

  return (
    <search
      className="flex shrink-0 items-center gap-1 border-b py-1.5 pr-3 pl-5"
      onKeyDown={(event) => event.key === 'Escape' && close()}
    >
      <input
        id="find-in-chat"
        autoFocus
        aria-label="Find in this chat"
        placeholder="Find in this chat"
        value={words}
        onChange={(event) => {
          setWords(event.target.value)
          setAt(0)
        }}
        onKeyDown={(event) => event.key === 'Enter' && !isComposing(event.nativeEvent) && step(event.shiftKey ? -1 : 1)}
        className="input max-w-72"
      />
      <span role="status" className="flex-1 px-2 text-xs whitespace-nowrap text-muted">
        {words && (places.length > 0 ? `${at + 1} of ${places.length}` : 'No matches')}
      </span>
      <IconButton icon={ChevronUp} label="Earlier match" onClick={() => step(1)} />
      <IconButton icon={ChevronDown} label="Later match" onClick={() => step(-1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  )
}
