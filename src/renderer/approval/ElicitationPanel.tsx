import type { ReactNode } from 'react'
import { isObject, type JsonObject } from '../../shared/json.ts'
import type { Answer, PendingOf } from '../../shared/pending.ts'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Exact, ExactBlock } from '../ui/Exact.tsx'
import { fieldsOf } from '../ui/schema-form.ts'
import { useSchemaForm } from '../ui/SchemaForm.tsx'
import { answer } from './answer.ts'
import { Buttons, Panel, useArmed } from './Panel.tsx'

function defaultsOf({ properties }: JsonObject): JsonObject {
  const entries = Object.entries(isObject(properties) ? properties : {})
  return Object.fromEntries(
    entries.flatMap(([name, field]) => (isObject(field) && 'default' in field ? [[name, field.default]] : [])),
  )
}

export function ElicitationPanel({ pending }: { pending: PendingOf<'elicitation'> }): ReactNode {
  const schema = 'schema' in pending ? pending.schema : {}
  const url = 'url' in pending ? pending.url : undefined
  const form = useSchemaForm(schema, defaultsOf(schema))
  const hasFields = fieldsOf(schema, {}).length > 0
  const task = useTask()
  const disabled = !useArmed() || task.isBusy

  async function accept(): Promise<void> {
    if (url) {
      await request('app.openLink', { url })
      return answer(pending, { action: 'accept' })
    }
    const content = form.read()
    // The main process checks the rest, but knows a field only by its key.
    const missing = fieldsOf(schema, content).find(({ name, required }) => required && !Object.hasOwn(content, name))
    if (missing) throw new Error(`Fill in "${missing.title ?? missing.name}".`)
    return answer(pending, { action: 'accept', content: content as Answer<'elicitation'>['content'] })
  }

  const footer = (
    <Buttons>
      <Button
        look="quiet"
        className="mr-auto"
        disabled={disabled}
        onClick={() => task.run(() => answer(pending, { action: 'cancel' }))}
      >
        Cancel
      </Button>
      <Button disabled={disabled} onClick={() => task.run(() => answer(pending, { action: 'decline' }))}>
        Decline
      </Button>
      <Button look="primary" disabled={disabled} onClick={() => task.run(accept)}>
        {url ? 'Open in the browser' : hasFields ? 'Submit' : 'Continue'}
      </Button>
    </Buttons>
  )
  return (
    <Panel title={`${pending.server} asks you`} footer={footer} error={task.error}>
      <p className="wrap-anywhere whitespace-pre-wrap">
        <Exact text={pending.message} />
      </p>
      {url && (
        <>
          <p className="text-muted">
            This opens a page on <b className="font-semibold text-ink">{new URL(url).host}</b>:
          </p>
          <ExactBlock text={url} className="rounded-md bg-sunken px-2 py-1" />
        </>
      )}
      {hasFields && (
        <>
          <p className="text-xs text-muted">Your answers go to the server. Enter no password or key here.</p>
          {form.fields}
        </>
      )}
    </Panel>
  )
}
