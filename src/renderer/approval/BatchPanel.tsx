import { type ReactNode, useState } from 'react'
import type { Answer, PendingOf } from '../../shared/pending.ts'
import { useTask } from '../actions.ts'
import { Button } from '../ui/Button.tsx'
import { Exact } from '../ui/Exact.tsx'
import { answer } from './answer.ts'
import { CallDetails } from './CallDetails.tsx'
import { Buttons, Panel, useArmed } from './Panel.tsx'

export function BatchPanel({
  approvals,
  onBack,
}: {
  approvals: PendingOf<'approval'>[]
  onBack: () => void
}): ReactNode {
  const [reason, setReason] = useState('')
  const task = useTask()
  const disabled = !useArmed() || task.isBusy
  const answerAll = (given: Answer<'approval'>): void =>
    task.run(() => Promise.all(approvals.map((pending) => answer(pending, given))))

  const footer = (
    <div className="flex gap-2">
      <input
        aria-label="Tell Claude why not"
        placeholder="Tell Claude why not (optional)"
        dir="auto"
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        className="input flex-1"
      />
      <Buttons>
        <Button disabled={disabled} onClick={() => answerAll({ choice: 'reject', reason })}>
          Reject all
        </Button>
        <Button look="primary" disabled={disabled} onClick={() => answerAll({ choice: 'allow', grant: 'once' })}>
          Allow all
        </Button>
      </Buttons>
    </div>
  )
  return (
    <Panel
      title={`Approve ${approvals.length} calls`}
      aside={
        <Button look="quiet" onClick={onBack}>
          One at a time
        </Button>
      }
      footer={footer}
      error={task.error}
    >
      {approvals.map((pending) => (
        <div key={pending.id} className="flex flex-col gap-2 border-t pt-2.5">
          <h3 className="font-semibold wrap-anywhere">
            <Exact text={`${pending.position}. ${pending.server} · ${pending.tool.name}`} />
          </h3>
          <CallDetails pending={pending} args={pending.args} />
        </div>
      ))}
    </Panel>
  )
}
