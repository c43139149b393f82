import { ArrowDownLeft, ArrowUpRight, ScrollText } from 'lucide-react'
import { memo, type ReactNode, useRef, useState } from 'react'
import type { JournalEntry } from '../../shared/servers.ts'
import { useQuery } from '../query.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Empty } from '../ui/Empty.tsx'
import { ExactBlock } from '../ui/Exact.tsx'
import { FilterBox } from '../ui/Field.tsx'
import { useFollowing } from '../ui/follow.ts'
import { dateFormat, formatDuration } from '../ui/format.ts'

const PAGE = 150
const formatTime = dateFormat({
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
  hourCycle: 'h23',
})

function pretty(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2)
  } catch {
    // It was cut short.
    return json
  }
}

const Pretty = ({ json }: { json: string }): ReactNode => (
  <ExactBlock text={pretty(json)} className="rounded-md bg-sunken px-2 py-1" />
)

const Line = memo(function Line({ at, source, text, method, durationMs }: JournalEntry): ReactNode {
  const time = <time className="shrink-0 font-mono text-xs/[18px] text-muted">{formatTime(at)}</time>
  if (source !== 'sent' && source !== 'received') {
    return (
      <li className="flex gap-3 px-1.5">
        {time}
        <span className="w-12 shrink-0 font-mono text-xs/[18px] text-muted">{source}</span>
        <ExactBlock text={text} />
      </li>
    )
  }
  const Arrow = source === 'sent' ? ArrowUpRight : ArrowDownLeft
  const summary = (
    <>
      {time}
      <Arrow
        size={12}
        role="img"
        aria-label={source}
        className={`shrink-0 ${source === 'sent' ? 'text-muted' : 'text-accent'}`}
      />
      <span className="max-w-1/2 shrink-0 truncate font-mono text-xs">{method}</span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted">{text.slice(0, 200)}</span>
      {durationMs !== undefined && <span className="shrink-0 text-xs text-muted">{formatDuration(durationMs)}</span>}
    </>
  )
  return (
    <li>
      <Disclosure summary={summary}>
        <Pretty json={text} />
      </Disclosure>
    </li>
  )
})

function Tail({ children }: { children: ReactNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  useFollowing(scroller)
  return (
    <div ref={scroller} tabIndex={0} className="max-h-[55vh] overflow-auto rounded-lg border">
      <div className="flex flex-col p-1.5">{children}</div>
    </div>
  )
}

export function JournalView({ server, which }: { server: string; which: 'log' | 'trace' }): ReactNode {
  const [query, setQuery] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const { value: entries, error } = useQuery('server.journal', { server, which, query, limit }, 'journal')
  const asText = (): string =>
    entries?.map(({ at, source, text }) => `${new Date(at).toISOString()} ${source} ${text}`).join('\n') ?? ''

  return (
    <>
      <div className="flex items-center justify-between gap-2">
        <FilterBox label={`Search the ${which}`} value={query} onChange={setQuery} />
        <CopyButton text={asText} label="Copy these lines" />
      </div>
      <Failure error={error} />
      {entries?.length === 0 && (
        <Empty icon={ScrollText} title={query ? 'Nothing matches' : 'Nothing yet'}>
          {!query && 'It fills while the server runs.'}
        </Empty>
      )}
      {entries && entries.length > 0 && (
        <Tail>
          {entries.length === limit && (
            <Button look="quiet" onClick={() => setLimit(limit * 2)}>
              Show earlier
            </Button>
          )}
          <ul aria-label={which === 'log' ? 'Log' : 'Trace'}>
            {entries.map((entry) => (
              <Line key={entry.id} {...entry} />
            ))}
          </ul>
        </Tail>
      )}
    </>
  )
}
