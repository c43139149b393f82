import { type ReactNode, useState } from 'react'
import type { BundlePreview } from '../../shared/bundles.ts'
import { useTask } from '../actions.ts'
import { useArmed } from '../approval/Panel.tsx'
import { request } from '../bridge.ts'
import { useQuery } from '../query.ts'
import { ConfigView } from '../servers/ConfigView.tsx'
import { askAboutServerSecrets } from '../settings/secret-storage.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Status } from '../ui/Empty.tsx'
import { Field } from '../ui/Field.tsx'
import { Modal } from '../ui/Modal.tsx'
import { showToast } from '../ui/toast-store.ts'
import { BundleFacts } from './BundleFacts.tsx'
import { SettingField } from './SettingField.tsx'

const TITLE = 'Install a bundle'

function InstallForm({ bundle, onClose }: { bundle: BundlePreview; onClose: () => void }): ReactNode {
  const { id, settings, replaces } = bundle
  const [name, setName] = useState(bundle.name)
  const [values, setValues] = useState(bundle.values)
  const command = useQuery('bundle.command', { id, values })
  const task = useTask()
  const isArmed = useArmed()

  async function install(): Promise<void> {
    await request('bundle.install', { id, name, values })
    onClose()
    showToast(`${replaces ? 'Replaced' : 'Installed'} "${name.trim()}".`)
    await askAboutServerSecrets([name.trim()])
  }

  const actions = (
    <>
      <p role="status" className="flex-1 text-xs text-muted">
        {task.isBusy ? 'Unpacking…' : 'Nothing of it runs until you install it.'}
      </p>
      <Button disabled={task.isBusy} onClick={onClose}>
        Cancel
      </Button>
      <Button look="primary" type="submit" disabled={!isArmed || !command.value || command.isStale || task.isBusy}>
        {replaces ? 'Replace' : 'Install'}
      </Button>
    </>
  )
  return (
    <Modal
      title={TITLE}
      onClose={onClose}
      onSubmit={() => task.run(install)}
      error={command.error ?? task.error}
      actions={actions}
    >
      <BundleFacts bundle={bundle} />
      <div className="flex flex-col gap-1">
        <h4 className="font-medium">What will run</h4>
        <div className="min-h-8 rounded-md border bg-sunken px-3 py-2">
          {command.value && <ConfigView config={command.value} />}
        </div>
      </div>
      {settings.map((setting) => (
        <SettingField
          key={setting.key}
          setting={setting}
          values={values[setting.key] ?? []}
          onChange={(entered) => setValues((before) => ({ ...before, [setting.key]: entered }))}
        />
      ))}
      {!replaces && (
        <Field label="Server name">
          <input value={name} spellCheck={false} onChange={({ target }) => setName(target.value)} className="input" />
        </Field>
      )}
    </Modal>
  )
}

export default function BundleDialog({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const { value, error } = useQuery('bundle.preview', { path })
  if (value) return <InstallForm bundle={value} onClose={onClose} />
  return (
    <Modal title={TITLE} onClose={onClose}>
      {error ? <Failure error={error} /> : <Status>Checking its files…</Status>}
    </Modal>
  )
}
