import { dereference, type Schema } from '@cfworker/json-schema'
import { isObject, type JsonObject } from '../../shared/json.ts'

export type Subschema = JsonObject | boolean

/** Every subschema by its absolute address. A `$ref` carries its own in the hidden `__absolute_ref__`. */
export type SchemaLookup = Record<string, Schema | boolean>

/** Gives a value that its keyword allows, or undefined where the keyword is best left out. */
type Mend = (value: unknown) => unknown

const ONE_SCHEMA = [
  'additionalItems',
  'additionalProperties',
  'contains',
  'contentSchema',
  'else',
  'if',
  'not',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
]
const SCHEMA_LIST = ['allOf', 'anyOf', 'oneOf', 'prefixItems']
const SCHEMA_MAP = ['$defs', 'definitions', 'dependentSchemas', 'patternProperties', 'properties']
const HOLDS_SCHEMAS = new Set([...ONE_SCHEMA, ...SCHEMA_LIST, ...SCHEMA_MAP, 'items', 'dependencies'])
const HOLDS_NAMED_SCHEMAS = new Set([...SCHEMA_MAP, 'dependencies'])

const TYPES = table({
  array: ['array', 'list', 'tuple'],
  boolean: ['boolean', 'bool'],
  integer: ['integer', 'int', 'long'],
  null: ['null', 'none'],
  number: ['number', 'float', 'double'],
  object: ['object', 'dict'],
  string: ['string', 'str', 'text'],
})

function table(groups: Record<string, string[]>): Map<string, string> {
  return new Map(Object.entries(groups).flatMap(([meaning, words]) => words.map((word) => [word, meaning])))
}

function mendType(value: unknown): string | string[] | undefined {
  const types = [value].flat().map((word) => (typeof word === 'string' ? TYPES.get(word.toLowerCase()) : undefined))
  // One unknown type, such as "any", could stand for anything.
  if (types.length === 0 || !types.every((type) => type !== undefined)) return undefined
  return Array.isArray(value) ? [...new Set(types)] : types[0]
}

function mendSubschema(value: unknown): Subschema | undefined {
  if (isObject(value) || typeof value === 'boolean') return value
  return typeof value === 'string' && mendType(value) ? { type: value } : undefined
}

function mendList(value: unknown): Subschema[] | undefined {
  return Array.isArray(value) && value.length > 0 ? value.map((item) => mendSubschema(item) ?? {}) : undefined
}

function mendNames(value: unknown): string[] | undefined {
  return Array.isArray(value) ? [...new Set(value.filter((name) => typeof name === 'string'))] : undefined
}

function mapValues(object: JsonObject, change: (value: unknown) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]))
}

function eachValue(mend: Mend): Mend {
  return (value) => (isObject(value) ? mapValues(value, mend) : undefined)
}

function keepIf(isValid: (value: unknown) => boolean): Mend {
  return (value) => (isValid(value) ? value : undefined)
}

function all(keywords: string[], mend: Mend): [string, Mend][] {
  return keywords.map((keyword) => [keyword, mend])
}

const text = keepIf((value) => typeof value === 'string')
const flag = keepIf((value) => typeof value === 'boolean')
const count = keepIf((value) => Number.isInteger(value) && Number(value) >= 0)
const namedSchemas = eachValue((value) => mendSubschema(value) ?? {})

const MENDS = new Map<string, Mend>([
  ...all(ONE_SCHEMA, mendSubschema),
  ...all(SCHEMA_LIST, mendList),
  ...all(SCHEMA_MAP, namedSchemas),
  ...all(['$anchor', '$dynamicAnchor', '$dynamicRef', '$id', '$recursiveRef', '$ref', '$schema', 'id'], text),
  ...all(['$comment', 'contentEncoding', 'contentMediaType', 'description', 'format', 'pattern', 'title'], text),
  ...all(['deprecated', 'readOnly', 'uniqueItems', 'writeOnly'], flag),
  ...all(['exclusiveMaximum', 'exclusiveMinimum', 'maximum', 'minimum'], keepIf(Number.isFinite)),
  ...all(['maxContains', 'maxItems', 'maxLength', 'maxProperties'], count),
  ...all(['minContains', 'minItems', 'minLength', 'minProperties'], count),
  ['dependencies', eachValue((value) => mendNames(value) ?? mendSubschema(value) ?? {})],
  ['dependentRequired', eachValue((value) => mendNames(value) ?? [])],
  ['enum', keepIf((value) => Array.isArray(value) && value.length > 0)],
  ['examples', (value) => (Array.isArray(value) ? value : [value])],
  ['items', (value) => mendList(value) ?? mendSubschema(value)],
  ['multipleOf', keepIf((value) => Number.isFinite(value) && Number(value) > 0)],
  ['nullable', () => undefined],
  ['required', mendNames],
  ['type', mendType],
])

/** A copy of one level of a schema, in which every keyword has a value that it allows. */
export function mendKeywords(schema: JsonObject): JsonObject {
  const entries: [string, unknown][] = []
  for (const [keyword, value] of Object.entries(schema)) {
    const mend = MENDS.get(keyword)
    const mended = mend ? mend(value) : value
    if (mended !== undefined) entries.push([keyword, mended])
  }
  const mended = Object.fromEntries(entries)

  // OpenAPI's `nullable`.
  if (schema.nullable === true && mended.type) mended.type = mendType([mended.type, 'null'].flat())
  // The bounds of draft-04.
  for (const [exclusive, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[exclusive] !== true || !(bound in mended)) continue
    mended[exclusive] = mended[bound]
    delete mended[bound]
  }
  // The `required: true` of draft-03, which sits on the property.
  const properties = isObject(mended.properties) ? Object.entries(mended.properties) : []
  const required = properties.filter(([, property]) => isObject(property) && property.required === true)
  if (required.length > 0) mended.required = mendNames([mended.required, required.map(([key]) => key)].flat())
  return mended
}

/** Replaces the direct subschemas of a schema that `mendKeywords` has just made. */
export function replaceSubschemas(schema: JsonObject, change: (subschema: JsonObject) => Subschema): JsonObject {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit)
    return isObject(value) ? change(value) : value
  }
  for (const [keyword, value] of Object.entries(schema)) {
    if (!HOLDS_SCHEMAS.has(keyword)) continue
    schema[keyword] = HOLDS_NAMED_SCHEMAS.has(keyword) && isObject(value) ? mapValues(value, visit) : visit(value)
  }
  return schema
}

/** A schema with its malformed keywords mended or left out. One that is well formed keeps its meaning and layout. */
export function mendSchema(schema: JsonObject): JsonObject {
  return replaceSubschemas(mendKeywords(schema), mendSchema)
}

/** A mended copy of a schema, with the targets of its references. Nothing is ever fetched. */
export function indexSchema(schema: JsonObject): { root: JsonObject; lookup: SchemaLookup } {
  const index = (mend: (schema: JsonObject) => JsonObject): { root: JsonObject; lookup: SchemaLookup } => {
    // The library writes on what it is given, unknown keywords included.
    const root = mend(JSON.parse(JSON.stringify(schema)) as JsonObject)
    return { root, lookup: dereference(root) }
  }
  try {
    return index(mendSchema)
  } catch {
    // Some generators repeat an `$id` wherever its type is used. References by path work without them.
    return index(mendWithoutIds)
  }
}

function mendWithoutIds({ $id, id, $schema, ...schema }: JsonObject): JsonObject {
  return replaceSubschemas(mendKeywords(schema), mendWithoutIds)
}
