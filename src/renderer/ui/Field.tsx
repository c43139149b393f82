import { ChevronDown } from 'lucide-react'
import { cloneElement, type ComponentProps, type ReactElement, type ReactNode, useId } from 'react'

interface FieldProps {
  label: ReactNode
  hint?: ReactNode
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium wrap-anywhere">
        {label}
      </label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <div id={`${id}-hint`} className="text-xs wrap-anywhere text-muted">
          {hint}
        </div>
      )}
    </div>
  )
}

interface ToggleProps {
  label: string
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Checkbox({ label, hint, checked, onChange }: ToggleProps & { hint?: ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className="flex min-w-0 items-start gap-2">
      <input
        id={id}
        type="checkbox"
        className="mt-0.75 size-3.5 shrink-0"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <div className="min-w-0 wrap-anywhere">
        <label htmlFor={id}>{label}</label>
        {hint && <div className="text-xs text-muted">{hint}</div>}
      </div>
    </div>
  )
}

export function Switch({ label, checked, onChange }: ToggleProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      aria-label={label}
      onClick={() => onChange(!checked)}
      className="flex h-6 shrink-0 items-center rounded-md px-0.5"
    >
      <span className={`flex h-4 w-7 rounded-lg p-0.5 ${checked ? 'justify-end bg-accent' : 'bg-line-strong'}`}>
        <span className="size-3 rounded-lg bg-surface" />
      </span>
    </button>
  )
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value
  options: readonly (readonly [value: Value, label: string])[]
  onChange: (value: Value) => void
}

export function Select<Value extends string>({
  options,
  onChange,
  className = '',
  ...props
}: SelectProps<Value>): ReactNode {
  return (
    <div className={`relative w-full min-w-0 ${className}`}>
      <select
        className="input block h-7.5 appearance-none truncate pr-6"
        onChange={(event) => onChange(event.target.value as Value)}
        {...props}
      >
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown size={13} aria-hidden className="pointer-events-none absolute top-2.25 right-2 text-muted" />
    </div>
  )
}

interface FilterBoxProps {
  label: string
  value: string
  onChange: (value: string) => void
}

export function FilterBox({ label, value, onChange }: FilterBoxProps): ReactNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className="input max-w-56"
    />
  )
}
