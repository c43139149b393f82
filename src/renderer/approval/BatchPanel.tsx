import type { ReactNode } from 'react'
import type { Answer, PendingOf } from '../../shared/pending.ts'
import { useTask } from '../actions.ts'
import { useApp } from '../state.ts'
import { Button } from '../ui/Button.tsx'
import { Exact } from '../ui/Exact.tsx'
import { answer } from './answer.ts'
import { CallDetails } from './CallDetails.tsx'
import { Buttons, Panel, useArmed } from './Panel.tsx'
import { ReasonBox } from './ReasonBox.tsx'

type Approval = PendingOf<'approval'>

interface BatchProps {
  first: Approval
  others: Approval[]
  onBack: () => void
}

export function BatchPanel({ first, others, onBack }: BatchProps): ReactNode {
  const approvals = [first, ...others]
  const drafts = useApp((state) => state.answerDrafts)
  const task = useTask()
  const disabled = !useArmed() || task.isBusy
  const answerAll = (answerFor: (pending: Approval) => Answer<'approval'>): void =>
    task.run(async () => {
      // Only the first can have been edited. If its edit is refused, the others go on waiting.
      await answer(first, answerFor(first))
      await Promise.all(others.map((pending) => answer(pending, answerFor(pending))))
    })
  const allow = (): void => answerAll(({ id }) => ({ choice: 'allow', grant: 'once', args: drafts[id]?.args }))
  const reject = (): void => answerAll(() => ({ choice: 'reject', reason: drafts[first.id]?.reason ?? '' }))

  const footer = (
    <div className="flex gap-1">
      <ReasonBox pending={first} onReject={disabled ? undefined : reject} />
      <Buttons>
        <Button disabled={disabled} onClick={reject}>
          Reject all
        </Button>
        <Button look="primary" disabled={disabled} onClick={allow}>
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
          <CallDetails pending={pending} />
        </div>
      ))}
    </Panel>
  )
}
