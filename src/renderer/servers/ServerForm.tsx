import { type ComponentProps, type ReactNode, useEffect, useState } from 'react'
import type { ServerConfig } from '../../shared/server-config.ts'
import {
  DEFAULT_START_SECONDS,
  DEFAULT_TOOL_SECONDS,
  needsPlainHttpConsent,
  type ServerFacts,
  type ServerSummary,
} from '../../shared/servers.ts'
import { count } from '../../shared/text.ts'
import { act, useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { askAboutServerSecrets } from '../settings/secret-storage.ts'
import { goTo, useApp } from '../state.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Checkbox, Field, Select } from '../ui/Field.tsx'
import { Modal } from '../ui/Modal.tsx'
import { type FormValues, isRemote, toConfig, toValues } from './form-values.ts'
import { PairsField, SecretInput } from './PairsField.tsx'
import { SplitCommand } from './SplitCommand.tsx'

/** A new server, a copy, or, with `saved`, a change to one. */
export interface Editing {
  name: string
  config: ServerConfig
  saved?: ServerSummary
}

const TRANSPORTS = [
  ['', 'Find out'],
  ['http', 'Streamable HTTP'],
  ['sse', 'SSE'],
] as const

export function ServerForm({
  editing: { name, config: base, saved },
  onClose,
}: {
  editing: Editing
  onClose: () => void
}): ReactNode {
  const [values, setValues] = useState(() => toValues(name, base))
  const [tested, setTested] = useState<{ values: FormValues; facts: ServerFacts }>()
  const [saving, testing] = [useTask(), useTask()]
  const config = toConfig(values, base)
  const remote = isRemote(values, base)
  useEffect(() => () => act('server.cancelTest'), [])

  function change(changed: Partial<FormValues>): void {
    setValues({ ...values, ...changed })
    if (testing.isBusy) act('server.cancelTest')
    testing.reset()
    if (saving.error) saving.reset()
  }

  async function test(): Promise<void> {
    setTested(undefined)
    if (saving.error) saving.reset()
    setTested({ values, facts: await request('server.test', { name: saved?.name ?? values.name, config }) })
  }

  async function save(): Promise<void> {
    const server = { name: values.name.trim(), config }
    const { page } = useApp.getState()
    await (saved
      ? request('server.update', { ...server, server: saved.name, revision: saved.revision })
      : request('server.add', server))
    if (saved && page.name === 'servers' && page.server) goTo({ name: 'servers', server: server.name })
    onClose()
    await askAboutServerSecrets([server.name])
  }

  const input = (key: Exclude<keyof FormValues, 'env' | 'headers'>, props?: ComponentProps<'input'>) => (
    <input
      spellCheck={false}
      value={values[key]}
      onChange={(event) => change({ [key]: event.target.value })}
      className="input machine"
      {...props}
    />
  )
  const seconds = { type: 'number', min: 0.001, max: 86_400, step: 'any' }
  const origin = needsPlainHttpConsent(values.target) ? new URL(values.target).origin : undefined

  const actions = (
    <>
      <Button disabled={!values.target.trim()} onClick={() => testing.run(test)}>
        Test
      </Button>
      <p role="status" className="min-w-0 flex-1 truncate text-muted">
        {testing.isBusy
          ? 'Connecting…'
          : tested?.values === values &&
            `It works: ${count(tested.facts.tools.length, 'tool')}, protocol ${tested.facts.protocol}.`}
      </p>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" type="submit" disabled={saving.isBusy}>
        Save
      </Button>
    </>
  )
  return (
    <Modal
      title={saved ? `Edit ${saved.name}` : 'Add a server'}
      onClose={onClose}
      onSubmit={() => saving.run(save)}
      error={saving.error ?? testing.error}
      actions={actions}
    >
      <Field label="Name">{input('name', { required: true, maxLength: 100, className: 'input' })}</Field>
      <Field
        label="Command or address"
        hint={
          !remote &&
          (config.command && config.command !== values.target.trim() ? (
            <SplitCommand config={config} typed={values.target} />
          ) : (
            'Paste a whole command line, or the https address of a remote server.'
          ))
        }
      >
        {input('target', { required: true, placeholder: 'npx -y @modelcontextprotocol/server-memory' })}
      </Field>
      {origin && (
        <Checkbox
          label={`Send secrets to ${origin} unencrypted`}
          hint="This is plain http to another computer. Anyone on the way could read them."
          checked={values.plainHttpConsent === origin}
          onChange={(on) => change({ plainHttpConsent: on ? origin : '' })}
        />
      )}
      {remote ? (
        <PairsField label="Headers" noun="Header" pairs={values.headers} onChange={(headers) => change({ headers })} />
      ) : (
        <>
          <Field label="Arguments" hint="One on each line, with no quotes. ~, ${VAR} and ${VAR:-default} are expanded.">
            <textarea
              spellCheck={false}
              value={values.args}
              onChange={(event) => change({ args: event.target.value })}
              className="input machine field-sizing-content resize-none"
            />
          </Field>
          <PairsField label="Environment" noun="Variable" pairs={values.env} onChange={(env) => change({ env })} />
        </>
      )}
      <Disclosure
        summary={remote ? 'Sign-in, transport and time-outs' : 'Folder, env file and time-outs'}
        className="-mx-1.5 text-muted"
      >
        <div className="grid grid-cols-2 gap-3">
          {remote ? (
            <>
              <Field label="OAuth client ID" hint="Only if the server gave you one.">
                {input('clientId')}
              </Field>
              <Field label="OAuth client secret">
                <SecretInput
                  isSecret
                  value={values.clientSecret}
                  onChange={(clientSecret) => change({ clientSecret })}
                />
              </Field>
              <Field label="Client metadata URL">{input('clientMetadataUrl')}</Field>
              <Field label="Redirect port" hint="Of http://127.0.0.1:PORT/callback.">
                {input('callbackPort', { type: 'number', min: 1, max: 65_535, placeholder: 'any' })}
              </Field>
              <div className="col-span-2">
                <Field label="Transport">
                  <Select
                    value={values.transport}
                    options={TRANSPORTS}
                    onChange={(transport) => change({ transport })}
                  />
                </Field>
              </div>
            </>
          ) : (
            <>
              <Field label="Working folder">{input('cwd', { placeholder: '~' })}</Field>
              <Field label="Env file">{input('envFile')}</Field>
            </>
          )}
          <Field label="Start time-out" hint="In seconds.">
            {input('startTimeout', { ...seconds, placeholder: String(DEFAULT_START_SECONDS) })}
          </Field>
          <Field label="Tool time-out" hint="In seconds without progress.">
            {input('toolTimeout', { ...seconds, placeholder: String(DEFAULT_TOOL_SECONDS) })}
          </Field>
        </div>
      </Disclosure>
    </Modal>
  )
}
