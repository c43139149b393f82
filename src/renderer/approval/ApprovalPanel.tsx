import { type ReactNode, useState } from 'react'
import { APPROVAL_KEYS } from '../../shared/commands.ts'
import type { JsonObject } from '../../shared/json.ts'
import type { Answer, PendingOf } from '../../shared/pending.ts'
import { narrowestRule } from '../../shared/rule-wording.ts'
import type { RuleDraft } from '../../shared/rules.ts'
import { useTask } from '../actions.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { formatKeys, useKeys } from '../ui/keys.ts'
import { useSchemaForm } from '../ui/SchemaForm.tsx'
import { answer } from './answer.ts'
import { CallDetails } from './CallDetails.tsx'
import { Buttons, Panel, useArmed } from './Panel.tsx'
import { RuleEditor } from './RuleEditor.tsx'

type Approval = PendingOf<'approval'>
type Grant = Extract<Answer<'approval'>, { choice: 'allow' }>['grant']

const titleOf = ({ server, tool }: Approval): string => `Approve ${server} · ${tool.name}`

function ArgumentEditor({
  pending,
  args,
  onDone,
}: {
  pending: Approval
  args: JsonObject
  onDone: (args: JsonObject) => void
}): ReactNode {
  const form = useSchemaForm(pending.tool.inputSchema, args)
  const task = useTask()
  const footer = (
    <Buttons>
      <Button look="quiet" className="mr-auto" onClick={() => task.run(form.toggleJson)}>
        {form.isJson ? 'Edit as a form' : 'Edit as JSON'}
      </Button>
      <Button onClick={() => onDone(args)}>Cancel</Button>
      <Button look="primary" onClick={() => task.run(() => onDone(form.read()))}>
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
  args: JsonObject
  effect: 'allow' | 'deny'
  onSave: (rule: RuleDraft) => Promise<void>
  onBack: () => void
}

function RulePanel({ pending, args, effect, onSave, onBack }: RulePanelProps): ReactNode {
  const [rule, setRule] = useState(() => narrowestRule(effect, pending.server, pending.tool.name, args))
  const task = useTask()
  const isArmed = useArmed()
  const footer = (
    <Buttons>
      <Button onClick={onBack}>Back</Button>
      <Button look="primary" disabled={!isArmed} onClick={() => task.run(() => onSave(rule))}>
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

interface DecisionProps {
  pending: Approval
  edited?: JsonObject
  waiting: number
  reason: string
  onReason: (reason: string) => void
  onView: (view: 'edit' | 'allow' | 'deny' | 'all') => void
}

function DecisionPanel({ pending, edited, waiting, reason, onReason, onView }: DecisionProps): ReactNode {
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
      {edited && <Badge tone="accent">edited</Badge>}
      {stepSize > 1 && (
        <span className="text-xs whitespace-nowrap text-muted">
          {position} of {stepSize}
        </span>
      )}
      {waiting > 1 && (
        <Button look="quiet" disabled={disabled} onClick={() => onView('all')}>
          Review all
        </Button>
      )}
    </>
  )
  const footer = (
    <>
      <div className="flex items-center gap-1">
        {origin === 'model' && (
          <input
            aria-label="Tell Claude why not"
            placeholder="Tell Claude why not (optional)"
            dir="auto"
            value={reason}
            onChange={(event) => onReason(event.target.value)}
            onKeyDown={(event) =>
              event.key === 'Enter' && !event.nativeEvent.isComposing && reason.trim() && !disabled && reject()
            }
            className="input mr-1"
          />
        )}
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
      <CallDetails pending={pending} args={edited ?? pending.args} />
    </Panel>
  )
}

export function ApprovalPanel({
  pending,
  waiting,
  onReviewAll,
}: {
  pending: Approval
  waiting: number
  onReviewAll: () => void
}): ReactNode {
  const [view, setView] = useState<'decide' | 'edit' | 'allow' | 'deny'>('decide')
  const [args, setArgs] = useState(pending.args)
  const [reason, setReason] = useState('')
  const edited = args === pending.args ? undefined : args

  if (view === 'decide') {
    const onView: DecisionProps['onView'] = (next) => (next === 'all' ? onReviewAll() : setView(next))
    return (
      <DecisionPanel
        pending={pending}
        edited={edited}
        waiting={waiting}
        reason={reason}
        onReason={setReason}
        onView={onView}
      />
    )
  }
  if (view === 'edit') {
    const onDone = (next: JsonObject): void => {
      setArgs(next)
      setView('decide')
    }
    return <ArgumentEditor pending={pending} args={args} onDone={onDone} />
  }
  const onSave = (rule: RuleDraft): Promise<void> =>
    answer(
      pending,
      view === 'allow' ? { choice: 'allow', grant: rule, args: edited } : { choice: 'reject', reason, block: rule },
    )
  return <RulePanel pending={pending} args={args} effect={view} onSave={onSave} onBack={() => setView('decide')} />
}
