import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { BundleSetting } from '../../shared/bundles.ts'
import { holdsReference } from '../../shared/servers.ts'
import { request } from '../bridge.ts'
import { IconButton } from '../ui/Button.tsx'
import { Checkbox, Field } from '../ui/Field.tsx'
import { showProblem } from '../ui/toast-store.ts'

interface SettingFieldProps {
  setting: BundleSetting
  values: string[]
  onChange: (values: string[]) => void
}

export function SettingField({ setting, values, onChange }: SettingFieldProps): ReactNode {
  const { type, title, description, required, multiple = false, sensitive, min, max } = setting
  if (type === 'boolean') {
    return (
      <Checkbox
        label={title}
        hint={description}
        checked={values[0] === 'true'}
        onChange={(isOn) => onChange([String(isOn)])}
      />
    )
  }

  const isStored = values.some(holdsReference)
  const isSecret = sensitive === true || isStored
  const isList = multiple && !isSecret
  const hint = [description, isList && 'One on each line.', isSecret && 'It is stored as a secret.']
    .filter(Boolean)
    .join(' ')
  const label = (
    <>
      {title}
      {!required && <span className="font-normal text-muted"> (optional)</span>}
    </>
  )
  const common = { spellCheck: false, className: `input ${type === 'string' ? '' : 'font-mono text-xs/5'}` }

  async function choose(kind: 'file' | 'directory'): Promise<void> {
    const chosen = await request('bundle.choose', { kind, multiple })
    if (chosen.length > 0) onChange(isList ? [...values.filter(Boolean), ...chosen] : chosen)
  }

  return (
    <div className="grid grid-flow-col grid-cols-[minmax(0,1fr)] gap-1">
      <Field label={label} hint={hint}>
        {isList ? (
          <textarea
            {...common}
            rows={2}
            value={values.join('\n')}
            onChange={({ target }) => onChange(target.value.split('\n'))}
          />
        ) : (
          <input
            {...common}
            {...(isSecret ? { type: 'password' } : type === 'number' && { type, min, max, step: 'any' })}
            placeholder={isStored ? 'Kept from the installed version' : undefined}
            value={isStored ? '' : (values[0] ?? '')}
            onChange={({ target }) => onChange([target.value])}
          />
        )}
      </Field>
      {(type === 'file' || type === 'directory') && (
        <IconButton
          icon={FolderOpen}
          look="plain"
          label={`Choose a ${type === 'file' ? 'file' : 'folder'}…`}
          className="mt-6"
          onClick={() => void choose(type).catch(showProblem)}
        />
      )}
    </div>
  )
}
