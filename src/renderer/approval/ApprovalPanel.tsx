import { type ReactNode, useState } from 'react'
import { APPROVAL_KEYS } from '../../shared/commands.ts'
import type { Answer, PendingOf } from '../../shared/pending.ts'
import { narrowestRule } from '../../shared/rule-wording.ts'
import { useTask } from '../actions.ts'
import { Button } from '../ui/Button.tsx'
import { formatKeys, useKeys } from '../ui/keys.ts'
import { useSchemaForm } from '../ui/SchemaForm.tsx'
import { answer, setAnswerDraft, useAnswerDraft } from './answer.ts'
import { CallDetails } from './CallDetails.tsx'
import { Buttons, Panel, useArmed } from './Panel.tsx'
import { ReasonBox } from './ReasonBox.tsx'
import { RuleEditor } from './RuleEditor.tsx'

type Approval = PendingOf<'approval'>
type View = 'decide' | 'edit' | 'allow' | 'deny'
type Grant = Extract<Answer<'approval'>, { choice: 'allow' }>['grant']

const titleOf = ({ server, tool }: Approval): string => `Approve ${server} · ${tool.name}`

function ArgumentEditor({ pending, onBack }: { pending: Approval; onBack: () => void }): ReactNode {
  const form = useSchemaForm(pending.tool.inputSchema, useAnswerDraft(pending).args ?? pending.args)
  const task = useTask()

  function keep(): void {
    const args = form.read()
    setAnswerDraft(pending, { args: JSON.stringify(args) === JSON.stringify(pending.args) ? undefined : args })
    onBack()
  }

  const footer = (
    <Buttons>
      <Button look="quiet" className="mr-auto" onClick={() => task.run(form.toggleJson)}>
        {form.isJson ? 'Edit as a form' : 'Edit as JSON'}
      </Button>
      <Button onClick={onBack}>Cancel</Button>
      <Button look="primary" onClick={() => task.run(keep)}>
        Use these arguments
      </Button>
    </Buttons>
  )
  return (
    <Panel title={titleOf(pending)} footer={footer} error={task.error}>
      {form.fields}
    </Panel>
  )
}

interface RulePanelProps {
  pending: Approval
  effect: 'allow' | 'deny'
  onBack: () => void
}

function RulePanel({ pending, effect, onBack }: RulePanelProps): ReactNode {
  const { args: edited, reason = '' } = useAnswerDraft(pending)
  const args = edited ?? pending.args
  const [rule, setRule] = useState(() => narrowestRule(effect, pending.server, pending.tool.name, args))
  const task = useTask()
  const isArmed = useArmed()
  const given: Answer<'approval'> =
    effect === 'allow' ? { choice: 'allow', grant: rule, args: edited } : { choice: 'reject', reason, block: rule }
  const footer = (
    <Buttons>
      <Button onClick={onBack}>Back</Button>
      <Button look="primary" disabled={!isArmed} onClick={() => task.run(() => answer(pending, given))}>
        {effect === 'allow' ? 'Save rule and allow' : 'Save rule and block'}
      </Button>
    </Buttons>
  )
  return (
    <Panel title={titleOf(pending)} footer={footer} error={task.error}>
      <RuleEditor rule={rule} onChange={setRule} tools={[pending.tool]} example={args} />
    </Panel>
  )
}

interface ApprovalProps {
  pending: Approval
  /** Given while other calls wait too. */
  onReviewAll?: () => void
}

function DecisionPanel({ pending, onReviewAll, onView }: ApprovalProps & { onView: (view: View) => void }): ReactNode {
  const { args: edited, reason = '' } = useAnswerDraft(pending)
  const { position, stepSize, chatId, origin, changes } = pending
  const task = useTask()
  const disabled = !useArmed() || task.isBusy
  const allow = (grant: Grant): void => task.run(() => answer(pending, { choice: 'allow', grant, args: edited }))
  const reject = (): void => task.run(() => answer(pending, { choice: 'reject', reason }))
  useKeys({
    [APPROVAL_KEYS.allow.keys]: !disabled && (() => allow('once')),
    [APPROVAL_KEYS.reject.keys]: !disabled && reject,
  })

  const aside = (
    <>
      {stepSize > 1 && (
        <span className="text-xs whitespace-nowrap text-muted">
          {position} of {stepSize}
        </span>
      )}
      {onReviewAll && (
        <Button look="quiet" disabled={disabled} onClick={onReviewAll}>
          Review all
        </Button>
      )}
    </>
  )
  const footer = (
    <>
      <div className="flex items-center justify-end gap-1">
        {origin === 'model' && <ReasonBox pending={pending} onReject={disabled ? undefined : reject} />}
        <Button look="quiet" disabled={disabled} onClick={() => onView('edit')}>
          Edit arguments
        </Button>
        <Button look="quiet" disabled={disabled} onClick={() => onView('deny')}>
          Block…
        </Button>
      </div>
      <Buttons>
        <Button disabled={disabled} title={formatKeys(APPROVAL_KEYS.reject.keys)} onClick={reject} className="mr-auto">
          Reject
        </Button>
        {changes && (
          <Button disabled={disabled} onClick={() => allow('renew')}>
            Renew and allow
          </Button>
        )}
        <Button disabled={disabled} onClick={() => onView('allow')}>
          Always allow…
        </Button>
        {chatId && (
          <Button disabled={disabled} onClick={() => allow('chat')}>
            Allow for this chat
          </Button>
        )}
        <Button
          look="primary"
          disabled={disabled}
          title={formatKeys(APPROVAL_KEYS.allow.keys)}
          onClick={() => allow('once')}
        >
          Allow once
        </Button>
      </Buttons>
    </>
  )
  return (
    <Panel title={titleOf(pending)} aside={aside} footer={footer} error={task.error}>
      <CallDetails pending={pending} />
    </Panel>
  )
}

export function ApprovalPanel({ pending, onReviewAll }: ApprovalProps): ReactNode {
  const [view, setView] = useState<View>('decide')
  const onBack = (): void => setView('decide')
  if (view === 'decide') return <DecisionPanel pending={pending} onReviewAll={onReviewAll} onView={setView} />
  if (view === 'edit') return <ArgumentEditor pending={pending} onBack={onBack} />
  return <RulePanel pending={pending} effect={view} onBack={onBack} />
}
