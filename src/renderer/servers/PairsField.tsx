import { Lock, LockOpen, Plus, X } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { looksSecret } from '../../shared/secret-names.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { isStoredSecret, type Pair } from './form-values.ts'

type SecretInputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  value: string
  isSecret: boolean
  onChange: (value: string) => void
}

/** A stored secret never comes back to the window, so its box is empty until a new one is typed. */
export function SecretInput({ value, isSecret, onChange, ...props }: SecretInputProps): ReactNode {
  const isStored = isStoredSecret(value)
  return (
    <input
      type={isSecret && !value.includes('${') ? 'password' : 'text'}
      spellCheck={false}
      placeholder={isStored ? 'Stored. Type to replace it.' : undefined}
      value={isStored ? '' : value}
      onChange={(event) => onChange(event.target.value)}
      className="input machine"
      {...props}
    />
  )
}

interface PairsFieldProps {
  label: string
  noun: 'Variable' | 'Header'
  pairs: Pair[]
  onChange: (pairs: Pair[]) => void
}

export function PairsField({ label, noun, pairs, onChange }: PairsFieldProps): ReactNode {
  function row(pair: Pair, index: number): ReactNode {
    const isStored = isStoredSecret(pair.value)
    const isSecret = isStored || (pair.secret ?? looksSecret(pair.name))
    const change = (changed: Partial<Pair>): void => onChange(pairs.with(index, { ...pair, ...changed }))
    function setName(typed: string): void {
      // A pasted `NAME=value` or `Name: value` fills both boxes.
      const [, name = typed, value] = /^([^=:]+)[=:] *(.+)$/.exec(typed) ?? []
      change(value === undefined ? { name } : { name, value })
    }
    return (
      <div key={index} className="grid grid-cols-[2fr_3fr_auto_auto] items-center gap-1.5">
        <input
          autoFocus={pair.name === ''}
          aria-label={`${noun} ${index + 1}`}
          spellCheck={false}
          value={pair.name}
          onChange={(event) => setName(event.target.value)}
          className="input machine"
        />
        <SecretInput
          aria-label={`Value ${index + 1}`}
          value={pair.value}
          isSecret={isSecret}
          onChange={(value) => change({ value: value || (pair.stored ?? '') })}
        />
        <IconButton
          icon={isSecret ? Lock : LockOpen}
          label="Keep as a secret"
          title={isStored ? 'A stored secret cannot be shown. Type a new value to unlock it.' : 'Keep as a secret'}
          disabled={isStored}
          aria-pressed={isSecret}
          className={isSecret ? 'text-accent!' : ''}
          onClick={() => change({ secret: !isSecret })}
        />
        <IconButton icon={X} label={`Remove ${pair.name}`} onClick={() => onChange(pairs.toSpliced(index, 1))} />
      </div>
    )
  }
  return (
    <fieldset className="flex flex-col gap-1.5">
      <legend className="mb-1 font-medium">{label}</legend>
      {pairs.map(row)}
      <Button
        look="quiet"
        icon={Plus}
        className="-ml-2 self-start"
        onClick={() => onChange([...pairs, { name: '', value: '' }])}
      >
        Add a {noun.toLowerCase()}
      </Button>
    </fieldset>
  )
}
