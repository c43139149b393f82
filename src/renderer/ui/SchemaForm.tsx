import { type ReactNode, useState } from 'react'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { messageOf } from '../../shared/text.ts'
import { Checkbox, Field, Select } from './Field.tsx'
import { fieldsOf, type FormField, readForm, textFor, type Typed } from './schema-form.ts'

function Control({
  field,
  text,
  onChange,
}: {
  field: FormField
  text: string
  onChange: (text: string) => void
}): ReactNode {
  const label = field.title ?? field.name
  const hint = [field.required ? 'Required.' : '', field.kind === 'json' ? 'As JSON.' : '', field.description]
    .join(' ')
    .trim()
  if (field.kind === 'choices') {
    const parsed: unknown = JSON.parse(text || '[]')
    const chosen = Array.isArray(parsed) ? parsed.map((value) => JSON.stringify(value)) : []
    const toggle = (json: string, on: boolean): void =>
      onChange(`[${(on ? [...chosen, json] : chosen.filter((other) => other !== json)).join()}]`)
    return (
      <fieldset className="flex flex-col gap-1.5">
        <legend className="mb-1 font-medium">{label}</legend>
        {field.options.map(([json, name]) => (
          <Checkbox key={json} label={name} checked={chosen.includes(json)} onChange={(on) => toggle(json, on)} />
        ))}
        <p className="text-xs text-muted">{hint}</p>
      </fieldset>
    )
  }
  return (
    <Field label={label} hint={hint}>
      {field.kind === 'choice' ? (
        <Select value={text} options={[['', 'Not set'], ...field.options]} onChange={onChange} />
      ) : (
        <textarea
          dir="auto"
          rows={1}
          spellCheck={false}
          value={text}
          placeholder={field.placeholder}
          onChange={(event) => onChange(event.target.value)}
          className="input machine field-sizing-content max-h-60 resize-none"
        />
      )}
    </Field>
  )
}

function parseObject(json: string): JsonObject {
  try {
    const value: unknown = JSON.parse(json)
    if (isObject(value)) return value
  } catch (error) {
    throw new Error(`That is not valid JSON. ${messageOf(error)}`)
  }
  throw new Error('The arguments must be a JSON object.')
}

export interface SchemaForm {
  fields: ReactNode
  /** Throws what is wrong with the input. */
  read: () => JsonObject
  isJson: boolean
  /** Switches between the fields and plain JSON, for what fields cannot say. Throws as `read` does. */
  toggleJson: () => void
}

export function useSchemaForm(schema: JsonObject, initial: JsonObject): SchemaForm {
  const [state, setState] = useState<{ values: JsonObject; typed: Typed; json?: string }>({
    values: initial,
    typed: {},
  })
  const { values, typed, json } = state
  const read = (): JsonObject => (json === undefined ? readForm(schema, values, typed) : parseObject(json))
  const controls = fieldsOf(schema, values).map((field) => (
    <Control
      key={field.name}
      field={field}
      text={textFor(field, values, typed)}
      onChange={(text) => setState({ values, typed: { ...typed, [field.name]: text } })}
    />
  ))

  return {
    read,
    isJson: json !== undefined,
    toggleJson: () =>
      setState({ values: read(), typed: {}, json: json === undefined ? JSON.stringify(read(), null, 2) : undefined }),
    fields: (
      <div className="flex flex-col gap-3 empty:hidden">
        {json === undefined ? (
          controls
        ) : (
          <textarea
            aria-label="Arguments as JSON"
            spellCheck={false}
            value={json}
            onChange={(event) => setState({ ...state, json: event.target.value })}
            className="input machine field-sizing-content max-h-80 min-h-20 resize-none"
          />
        )}
      </div>
    ),
  }
}
