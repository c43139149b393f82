// What a form shows for a JSON Schema, and how what was typed becomes values again.
import { isObject, type JsonObject } from '../../shared/json.ts'

export type Option = readonly [json: string, label: string]

export type FormField = {
  name: string
  title?: string
  description?: string
  required: boolean
  placeholder?: string
} & ({ kind: 'text' | 'number' | 'json' } | { kind: 'choice' | 'choices'; options: Option[] })

/** What the user has typed, by field. A field that is not here keeps its value exactly. */
export type Typed = Record<string, string>

const textOrNothing = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

export function propertyOf({ properties }: JsonObject, name: string): JsonObject {
  const property = isObject(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined
  return isObject(property) ? property : {}
}

function optionsOf(schema: unknown): Option[] | undefined {
  if (!isObject(schema)) return undefined
  const option = (value: unknown, title: unknown): Option => [
    JSON.stringify(value),
    textOrNothing(title) ?? textOrNothing(value) ?? JSON.stringify(value),
  ]
  if (schema.type === 'boolean') return [option(true, 'Yes'), option(false, 'No')]
  const names: unknown[] = Array.isArray(schema.enumNames) ? schema.enumNames : []
  if (Array.isArray(schema.enum)) return schema.enum.map((value, index) => option(value, names[index]))
  const branches = schema.oneOf ?? schema.anyOf
  const isConstant = (branch: unknown): branch is JsonObject => isObject(branch) && 'const' in branch
  return Array.isArray(branches) && branches.every(isConstant)
    ? branches.map((branch) => option(branch.const, branch.title))
    : undefined
}

function typesOf(schema: JsonObject): unknown[] {
  const branches = schema.anyOf ?? schema.oneOf
  return Array.isArray(branches) ? branches.filter(isObject).flatMap(typesOf) : [schema.type].flat()
}

export function fieldsOf(schema: JsonObject, values: JsonObject): FormField[] {
  const names = new Set([...Object.keys(isObject(schema.properties) ? schema.properties : {}), ...Object.keys(values)])
  return [...names].map((name): FormField => {
    const property = propertyOf(schema, name)
    const field = {
      name,
      title: textOrNothing(property.title),
      description: textOrNothing(property.description),
      required: Array.isArray(schema.required) && schema.required.includes(name),
      placeholder: textOrNothing(property.default) ?? JSON.stringify(property.default),
    }
    const [options, itemOptions] = [optionsOf(property), optionsOf(property.items)]
    if (options) return { ...field, kind: 'choice', options }
    if (itemOptions) return { ...field, kind: 'choices', options: itemOptions }
    // A value that is there keeps its type.
    const types = Object.hasOwn(values, name) ? [typeof values[name]] : typesOf(property)
    if (types.includes('string')) return { ...field, kind: 'text' }
    return { ...field, kind: types.includes('number') || types.includes('integer') ? 'number' : 'json' }
  })
}

export function textFor(field: FormField, values: JsonObject, typed: Typed): string {
  if (Object.hasOwn(typed, field.name)) return typed[field.name] ?? ''
  if (!Object.hasOwn(values, field.name)) return ''
  const value = values[field.name]
  return field.kind === 'text' ? (value as string) : JSON.stringify(value, null, field.kind === 'json' ? 2 : 0)
}

function valueOf(field: FormField, text: string, before: unknown): unknown {
  // A text box turns every line ending into a line feed.
  if (field.kind === 'text')
    return typeof before === 'string' && before.includes('\r\n') ? text.replaceAll(/\r?\n/g, '\r\n') : text
  if (field.kind === 'number') {
    if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()))
      throw new Error(`${field.name} must be a number, such as 1200 or 3.5.`)
    if (Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER)
      throw new Error(`${field.name} is too large to be sent exactly.`)
    return Number(text)
  }
  try {
    return JSON.parse(text)
  } catch {
    throw new Error(`${field.name} must be JSON, such as "text", [1, 2] or {"key": true}.`)
  }
}

/** Throws what is wrong with a field. An emptied field is left out, unless it is a text that is required. */
export function readForm(schema: JsonObject, values: JsonObject, typed: Typed): JsonObject {
  const entries = fieldsOf(schema, values).flatMap((field): [string, unknown][] => {
    const { name } = field
    if (!Object.hasOwn(typed, name)) return Object.hasOwn(values, name) ? [[name, values[name]]] : []
    const text = typed[name] ?? ''
    return text === '' && !(field.kind === 'text' && field.required) ? [] : [[name, valueOf(field, text, values[name])]]
  })
  return Object.fromEntries(entries)
}
