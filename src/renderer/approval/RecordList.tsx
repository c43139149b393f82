import { FileJson, ScrollText, Table } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { describeDecision, type RecordedCall } from '../../shared/calls.ts'
import type { RecordFilter } from '../../shared/contract.ts'
import { act } from '../actions.ts'
import { openChat } from '../commands.ts'
import { useQuery, useServers } from '../query.ts'
import { Arguments } from '../ui/Arguments.tsx'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Empty, Loading } from '../ui/Empty.tsx'
import { Exact } from '../ui/Exact.tsx'
import { Select } from '../ui/Field.tsx'
import { dateFormat, formatDuration, previewOfArguments } from '../ui/format.ts'
import { Menu } from '../ui/Popover.tsx'
import { OutcomeIcon, outcomeWords } from './Outcome.tsx'

const PAGE = 100
const OUTCOMES = [
  ['', 'Any outcome'],
  ['ok', 'Succeeded'],
  ['error', 'Failed'],
  ['unknown', 'Unknown'],
  ['cancelled', 'Cancelled'],
  ['not-run', 'Not run'],
] as const
const ORIGINS = { model: 'Claude', 'try-it': 'you, with "Try it"', app: "the server's app" }
const formatTime = dateFormat({
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
})
const formatMoment = dateFormat({ dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' })

function CallLine({ call }: { call: RecordedCall }): ReactNode {
  const { at, origin, chatId, chatTitle, callId, server, tool, proposed, ran, decision, rule, durationMs, outcome } =
    call
  const wasEdited = ran && JSON.stringify(ran) !== JSON.stringify(proposed)
  const facts = [
    `Asked by ${ORIGINS[origin]} on ${formatMoment(at)}.`,
    durationMs !== null && `Took ${formatDuration(durationMs)}.`,
    rule && `Rule: ${rule}`,
    decision.kind === 'rejected' && decision.reason && `Your reason: ${decision.reason}`,
  ]
  const summary = (
    <>
      <OutcomeIcon outcome={outcome} />
      <span className="max-w-2/5 shrink-0 truncate font-medium">
        <Exact text={[server, tool].filter(Boolean).join(' · ')} />
      </span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted">
        <Exact text={previewOfArguments(ran ?? proposed ?? {})} />
      </span>
      <span className="truncate text-xs text-muted">
        {[wasEdited && 'edited', describeDecision(decision), outcomeWords(outcome, decision)]
          .filter(Boolean)
          .join(', ')}
      </span>
      <time className="shrink-0 text-xs text-muted tabular-nums">{formatTime(at)}</time>
    </>
  )
  return (
    <li>
      <Disclosure summary={summary} className="-mx-1.5">
        <p className="wrap-anywhere text-muted">{facts.filter(Boolean).join(' ')}</p>
        {proposed ? (
          <Arguments args={proposed} />
        ) : (
          <p className="text-muted">Its chat was deleted, and its arguments with it.</p>
        )}
        {wasEdited && <p className="text-xs font-medium text-muted">As it ran</p>}
        {wasEdited && <Arguments args={ran} />}
        {chatId && chatTitle && (
          <Button className="max-w-full self-start" onClick={() => openChat({ chatId, callId: callId ?? undefined })}>
            <span className="truncate">Show in "{chatTitle}"</span>
          </Button>
        )}
      </Disclosure>
    </li>
  )
}

export function RecordList(): ReactNode {
  const [filter, setFilter] = useState<RecordFilter>({})
  const [limit, setLimit] = useState(PAGE)
  const { value: calls, error } = useQuery('record.list', { filter, limit: limit + 1 }, 'record')
  const servers = useServers().map(({ name }) => [name, name] as const)
  const isFiltered = Object.values(filter).some(Boolean)

  return (
    <>
      <div className="flex items-center gap-2">
        <input
          type="search"
          aria-label="Filter the record"
          placeholder="Tool, chat or argument"
          value={filter.text ?? ''}
          onChange={(event) => setFilter({ ...filter, text: event.target.value })}
          className="input"
        />
        <Select
          aria-label="Server"
          className="max-w-32"
          value={filter.server ?? ''}
          options={[['', 'Any server'], ...servers]}
          onChange={(server) => setFilter({ ...filter, server: server || undefined })}
        />
        <Select
          aria-label="Outcome"
          className="max-w-32"
          value={filter.outcome ?? ''}
          options={OUTCOMES}
          onChange={(outcome) => setFilter({ ...filter, outcome: outcome || undefined })}
        />
        <Menu
          label="Export the record"
          items={[
            {
              label: 'Export as JSON Lines',
              icon: FileJson,
              run: () => act('record.export', { filter, format: 'jsonl' }),
            },
            { label: 'Export as CSV', icon: Table, run: () => act('record.export', { filter, format: 'csv' }) },
          ]}
        />
      </div>
      {!calls && (error ? <Failure error={error} /> : <Loading />)}
      {calls?.length === 0 && (
        <Empty icon={ScrollText} title={isFiltered ? 'No call matches' : 'No calls yet'}>
          {isFiltered ? 'Try a wider filter.' : 'Every call is recorded here, with who or what decided it.'}
        </Empty>
      )}
      <ul aria-label="Calls">
        {calls?.slice(0, limit).map((call) => (
          <CallLine key={call.id} call={call} />
        ))}
      </ul>
      {calls && calls.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
          Show more
        </Button>
      )}
    </>
  )
}
