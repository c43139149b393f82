import { type ReactNode, useState } from 'react'
import type { ListedRule, RuleDraft } from '../../shared/rules.ts'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { useQuery, useServers } from '../query.ts'
import { Button } from '../ui/Button.tsx'
import { Field, Select } from '../ui/Field.tsx'
import { Modal } from '../ui/Modal.tsx'
import { RuleEditor } from './RuleEditor.tsx'

const EFFECTS = [
  ['allow', 'Allow'],
  ['ask', 'Always ask'],
  ['deny', 'Block'],
] as const

export function RuleDialog({ existing, onClose }: { existing?: ListedRule; onClose: () => void }): ReactNode {
  const servers = useServers().map(({ name }) => name)
  const [rule, setRule] = useState<RuleDraft>(existing ?? { effect: 'ask', server: servers[0] ?? '', conditions: [] })
  const tools = useQuery('server.facts', { server: rule.server }, 'servers').value?.tools ?? []
  const task = useTask()
  const save = (): void => task.run(() => request('rules.save', { id: existing?.id, rule }).then(onClose))

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" type="submit" disabled={task.isBusy}>
        Save rule
      </Button>
    </>
  )
  return (
    <Modal
      title={existing ? 'Edit rule' : 'New rule'}
      onClose={onClose}
      onSubmit={save}
      error={task.error}
      actions={actions}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Effect">
          <Select value={rule.effect} options={EFFECTS} onChange={(effect) => setRule({ ...rule, effect })} />
        </Field>
        <Field label="Server">
          <Select
            value={rule.server}
            options={[...new Set([...servers, rule.server])].map((name) => [name, name])}
            onChange={(server) => setRule({ ...rule, server, tool: undefined })}
          />
        </Field>
      </div>
      <RuleEditor rule={rule} onChange={setRule} tools={tools} />
      {rule.effect === 'allow' && (
        <p className="text-xs text-muted">
          It holds for the server and its tools as they are now. After a change, you are asked again.
        </p>
      )}
    </Modal>
  )
}
