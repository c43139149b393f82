import { type ReactNode, useState } from 'react'
import { ANTHROPIC_URL } from '../../shared/models.ts'
import { needsPlainHttpConsent } from '../../shared/servers.ts'
import type { SettingsView } from '../../shared/settings.ts'
import { act, useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { Banner, Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Field, Select } from '../ui/Field.tsx'
import { showToast } from '../ui/toast-store.ts'
import { askAboutSecretStorage } from './secret-storage.ts'

const PRESETS = [
  [ANTHROPIC_URL, 'Anthropic'],
  ['http://localhost:11434', 'Ollama'],
  ['http://localhost:1234', 'LM Studio'],
  ['http://localhost:8080', 'llama.cpp'],
  ['', 'Custom address'],
] as const

const KEY_STATES = { stored: 'A key is stored for this address', environment: 'Using the key from the environment' }

export function EndpointForm({ settings }: { settings: SettingsView }): ReactNode {
  const [baseUrl, setBaseUrl] = useState(settings.baseUrl)
  const [key, setKey] = useState('')
  const task = useTask()
  const known = baseUrl === settings.baseUrl && settings.key !== 'none' ? settings.key : undefined
  const isAnthropic = baseUrl === ANTHROPIC_URL

  async function connect(): Promise<void> {
    if (isAnthropic && !key.trim() && !known && settings.baseUrl === baseUrl) throw new Error('Enter your API key.')
    await request('settings.connect', { baseUrl: baseUrl.trim(), key })
    if (key) await askAboutSecretStorage()
    setKey('')
    if (settings.ready) showToast('Connected and saved.')
  }

  return (
    <form
      className="flex flex-col gap-3"
      onChange={() => task.error && task.reset()}
      onSubmit={(event) => {
        event.preventDefault()
        task.run(connect)
      }}
    >
      <div className="grid grid-cols-[2fr_3fr] gap-3">
        <Field label="Provider">
          <Select value={PRESETS.find(([url]) => url === baseUrl)?.[0] ?? ''} options={PRESETS} onChange={setBaseUrl} />
        </Field>
        <Field label="Base URL">
          <input
            required
            spellCheck={false}
            placeholder="https://"
            value={baseUrl}
            onChange={(event) => setBaseUrl(event.target.value)}
            className="input machine"
          />
        </Field>
      </div>
      <Field label="API key" hint="It is sent only to this address, and never to a server.">
        <input
          type="password"
          autoFocus={!settings.ready}
          placeholder={known ? KEY_STATES[known] : isAnthropic ? 'sk-ant-…' : 'Leave empty if none is needed'}
          value={key}
          onChange={(event) => setKey(event.target.value)}
          className="input"
        />
      </Field>
      {needsPlainHttpConsent(baseUrl) && (
        <Banner tone="attention">
          This is plain http to another computer. Anyone on the way could read the key and your chats.
        </Banner>
      )}
      <Failure error={task.error} />
      <div className="flex gap-2">
        <Button look="primary" type="submit" disabled={task.isBusy}>
          {task.isBusy ? 'Checking…' : 'Check and save'}
        </Button>
        {known === 'stored' && <Button onClick={() => act('settings.forgetKey')}>Forget the key</Button>}
      </div>
    </form>
  )
}
