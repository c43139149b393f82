import type { ReactNode } from 'react'
import type { PendingOf } from '../../shared/pending.ts'
import { useTask } from '../actions.ts'
import { Button } from '../ui/Button.tsx'
import { Parts } from '../ui/Parts.tsx'
import { answer } from './answer.ts'
import { Buttons, Panel, useArmed } from './Panel.tsx'

export function ReviewPanel({ pending }: { pending: PendingOf<'review'> }): ReactNode {
  const task = useTask()
  const disabled = !useArmed() || task.isBusy
  const decide = (release: boolean): void => task.run(() => answer(pending, { release }))
  const footer = (
    <Buttons>
      <Button disabled={disabled} onClick={() => decide(false)}>
        Withhold
      </Button>
      <Button look="primary" disabled={disabled} onClick={() => decide(true)}>
        Pass to Claude
      </Button>
    </Buttons>
  )
  return (
    <Panel title={`Review the result of ${pending.server} · ${pending.tool}`} footer={footer} error={task.error}>
      <p className="text-muted">The call has run. Claude sees its result only if you pass it on.</p>
      <Parts parts={pending.result.parts} />
    </Panel>
  )
}
