import { lazy, type ReactNode, Suspense } from 'react'
import { describeDecision, isAllowed } from '../../shared/calls.ts'
import type { CallRow } from '../../shared/transcript.ts'
import { act } from '../actions.ts'
import { OutcomeIcon, outcomeWords } from '../approval/Outcome.tsx'
import { useApp } from '../state.ts'
import { Arguments } from '../ui/Arguments.tsx'
import { Button } from '../ui/Button.tsx'
import { CallProgress } from '../ui/CallProgress.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Exact } from '../ui/Exact.tsx'
import { formatDuration, previewOf, previewOfArguments } from '../ui/format.ts'
import { Parts, Picture } from '../ui/Parts.tsx'

const AppView = lazy(() => import('../apps/AppView.tsx'))

function statusOf({ decision, result, edited, withheld }: CallRow, isWaiting: boolean): string {
  if (isWaiting && !result) return 'waiting for you'
  if (!decision && !result) return 'queued'
  const words = [
    edited && 'edited',
    decision && describeDecision(decision),
    outcomeWords(result?.outcome ?? 'running', decision),
    withheld && (isWaiting ? 'in review' : 'result withheld'),
    result?.durationMs !== undefined && formatDuration(result.durationMs),
  ]
  return words.filter(Boolean).join(', ')
}

const Caption = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="text-xs font-medium text-muted">{children}</p>
)

export function CallView({ chatId, row, isFocused }: { chatId: string; row: CallRow; isFocused: boolean }): ReactNode {
  const { callId, server, tool, args, edited, decision, result } = row
  const isWaiting = useApp((state) =>
    state.pending.some((pending) => pending.chatId === chatId && pending.callId === callId),
  )
  const isRunning = !result && decision !== undefined && isAllowed(decision)
  const [first] = result?.parts ?? []
  const answer = result && result.outcome !== 'not-run' && first?.type === 'text' ? ` → ${previewOf(first.text)}` : ''

  const summary = (
    <>
      <OutcomeIcon outcome={isWaiting ? 'waiting' : (result?.outcome ?? 'running')} />
      <span className="max-w-1/2 shrink-0 truncate font-medium">
        <Exact text={[server, tool].filter(Boolean).join(' · ')} />
      </span>
      <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted">
        <Exact text={previewOfArguments(edited ?? args) + answer} />
      </span>
      <span className={`max-w-1/2 shrink-0 truncate text-xs ${isWaiting ? 'text-attention' : 'text-muted'}`}>
        {statusOf(row, isWaiting)}
      </span>
    </>
  )
  return (
    <>
      <Disclosure summary={summary} forceOpen={isFocused} className="-mx-1.5">
        {edited && <Caption>As Claude proposed it</Caption>}
        <Arguments args={args} />
        {edited && <Caption>As you edited it</Caption>}
        {edited && <Arguments args={edited} />}
        {result && <Caption>{row.withheld ? 'Result, which Claude has not seen' : 'Result'}</Caption>}
        {result && <Parts parts={result.parts} />}
      </Disclosure>
      {isRunning && (
        <div className="flex items-center justify-end gap-2 pl-5">
          <CallProgress chatId={chatId} callId={callId} />
          <Button look="quiet" className="h-6! text-xs" onClick={() => act('call.cancel', { chatId, callId })}>
            Cancel call
          </Button>
        </div>
      )}
      <div className="flex flex-wrap gap-2 pl-5 empty:hidden [details[open]~&]:hidden">
        {result?.parts.map(
          (part) =>
            part.type === 'image' && (
              <Picture key={part.file.id} file={part.file} className="my-1 max-h-32 max-w-full" />
            ),
        )}
      </div>
      {result?.app && server && !row.withheld && (
        <Suspense>
          <AppView chatId={chatId} callId={callId} server={server} parts={result.parts} />
        </Suspense>
      )}
    </>
  )
}
