import type { ReactNode } from 'react'
import type { Settings } from '../../shared/settings.ts'
import { act } from '../actions.ts'
import { runCommand } from '../commands.ts'
import { useQuery, useSettings } from '../query.ts'
import { Button } from '../ui/Button.tsx'
import { useCommit } from '../ui/commit.ts'
import { Loading } from '../ui/Empty.tsx'
import { Field, Select } from '../ui/Field.tsx'
import { PageBody, PageHeader } from '../ui/Page.tsx'
import { EndpointForm } from './EndpointForm.tsx'
import { ModelFields } from './ModelFields.tsx'

const FALLBACKS = [
  ['run', 'For this run only'],
  ['file', 'In a file that only you can read'],
] as const

function Section({ title, about, children }: { title: string; about: string; children: ReactNode }): ReactNode {
  return (
    <section className="grid gap-x-8 gap-y-3 border-b pb-6 last:border-0 not-first:pt-2 lg:grid-cols-[11rem_minmax(0,1fr)]">
      <div>
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="text-muted">{about}</p>
      </div>
      <div className="flex min-w-0 flex-col gap-3">{children}</div>
    </section>
  )
}

interface NumberFieldProps {
  label: string
  hint: string
  value: number
  min: number
  max?: number
  onChange: (value: number | undefined) => void
}

function NumberField({ label, hint, value, onChange, ...range }: NumberFieldProps): ReactNode {
  const box = useCommit((text) => onChange(text ? Number(text) : undefined))
  return (
    <Field label={label} hint={hint}>
      <input
        type="number"
        {...range}
        defaultValue={value}
        onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
        {...box}
        className="input max-w-32"
      />
    </Field>
  )
}

export function SettingsPage(): ReactNode {
  const settings = useSettings()
  const storage = useQuery('settings.secretStorage', undefined, 'settings').value
  if (!settings) return <Loading />
  const save = (change: Settings): void => act('settings.save', { ...settings.saved, ...change })

  return (
    <>
      <PageHeader title="Settings" />
      <PageBody>
        <Section title="Endpoint" about="Anthropic, or anything that speaks its Messages API.">
          <EndpointForm settings={settings} />
        </Section>
        <Section title="Chats" about="Each chat can choose its own model, effort and instructions.">
          {settings.ready && (
            <ModelFields chosen={settings.saved} inherited={{ model: settings.defaultModel }} onChange={save} />
          )}
          <NumberField
            label="Step cap"
            hint="Model calls for one message, before Claude pauses."
            value={settings.stepCap}
            min={1}
            max={1000}
            onChange={(stepCap) => save({ stepCap })}
          />
          <NumberField
            label="Context size"
            hint="In tokens, for a model that does not report its own."
            value={settings.contextTokens}
            min={2048}
            onChange={(contextTokens) => save({ contextTokens })}
          />
        </Section>
        <Section title="Your data" about="It stays on this computer. There is no telemetry.">
          {storage === 'keyring' && <p>Secrets are encrypted with the system's keyring.</p>}
          {storage && storage !== 'keyring' && (
            <Field label="Keep secrets" hint="This computer has no keyring that Gatehouse can use.">
              <Select
                value={storage === 'file' ? 'file' : 'run'}
                options={FALLBACKS}
                onChange={(secretFallback) => save({ secretFallback })}
              />
            </Field>
          )}
          <div>
            <p className="font-medium">Data folder</p>
            <p className="machine text-muted">{settings.dataFolder}</p>
          </div>
          <div className="flex gap-2">
            <Button onClick={() => runCommand('diagnostics')}>Copy diagnostics</Button>
            <Button onClick={() => runCommand('shortcuts')}>Keyboard shortcuts</Button>
          </div>
        </Section>
      </PageBody>
    </>
  )
}
