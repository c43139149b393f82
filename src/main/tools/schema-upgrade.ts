import type { Schema } from '@cfworker/json-schema'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { indexSchema, mendKeywords, replaceSubschemas, type SchemaLookup, type Subschema } from './schema-mend.ts'

/** Draft 2020-12, in which every `$ref` is a key of `definitions`. */
export interface UpgradedSchema {
  root: JsonObject
  definitions: Map<string, Subschema>
}

export const DEFINITIONS_PATH = '#/$defs/'

// A referenced part is copied, so references into one another can multiply a schema.
const MAX_SUBSCHEMAS = 100_000
const REFERENCE = /"\$(?:ref|dynamicRef|recursiveRef)":/
const ADDRESSING = [
  '$anchor',
  '$defs',
  '$dynamicAnchor',
  '$dynamicRef',
  '$id',
  '$recursiveAnchor',
  '$recursiveRef',
  '$ref',
  '$schema',
  '$vocabulary',
  'definitions',
  'id',
]

/**
 * Rewrites a schema of any draft as 2020-12. Whatever a reference points at becomes a definition of its own, so the
 * root can then be reshaped freely without breaking one.
 */
export function upgradeSchema(schema: JsonObject): UpgradedSchema {
  const { root, lookup } = hasReferences(schema) ? indexOrExplain(schema) : { root: schema, lookup: undefined }
  const references = new Map<Subschema, string>()
  const taken = new Set<string>()
  let subschemas = 0

  function referenceTo(target: Subschema, address: string): string {
    const known = references.get(target)
    if (known) return known
    let reference = DEFINITIONS_PATH + (address.split(/[/#]/).at(-1)?.replaceAll(/\W/g, '_') || 'root')
    while (taken.has(reference)) reference += `_${taken.size}`
    taken.add(reference)
    references.set(target, reference)
    return reference
  }

  function upgrade(original: JsonObject): JsonObject {
    if (++subschemas > MAX_SUBSCHEMAS) throw new Error('Its input schema has more than 100,000 parts.')
    const upgraded = mendKeywords(original)
    const address = upgraded.$ref ?? upgraded.$dynamicRef ?? upgraded.$recursiveRef
    for (const keyword of ADDRESSING) if (keyword in upgraded) delete upgraded[keyword]
    replaceSubschemas(upgraded, upgrade)
    upgradeTuple(upgraded)
    dropBrokenPatterns(upgraded)
    if (typeof address !== 'string') return upgraded

    const target = lookup && targetOf(original, lookup)
    if (target === undefined) return withNote(upgraded, `Its schema, ${address}, is not available.`)
    return { $ref: referenceTo(target, address), ...upgraded }
  }

  const upgradedRoot = upgrade(root)
  const definitions = new Map<string, Subschema>()
  // The loop also reaches the references that it finds on its way.
  for (const [target, reference] of references) definitions.set(reference, isObject(target) ? upgrade(target) : target)
  return { root: upgradedRoot, definitions }
}

function hasReferences(value: unknown): boolean {
  return REFERENCE.test(JSON.stringify(value))
}

/** A schema with a sentence added to its description. */
export function withNote(schema: JsonObject, note: string): JsonObject {
  return { ...schema, description: typeof schema.description === 'string' ? `${schema.description}\n${note}` : note }
}

function indexOrExplain(schema: JsonObject): ReturnType<typeof indexSchema> {
  try {
    return indexSchema(schema)
  } catch (cause) {
    throw new Error('Its input schema has a reference that is no valid address.', { cause })
  }
}

function targetOf(schema: Schema, lookup: SchemaLookup): Subschema | undefined {
  return lookup[schema.__absolute_ref__ ?? schema.__absolute_dynamic_ref__ ?? schema.__absolute_recursive_ref__ ?? '']
}

function upgradeTuple(schema: JsonObject): void {
  if (Array.isArray(schema.items)) {
    schema.prefixItems ??= schema.items
    if ('additionalItems' in schema) schema.items = schema.additionalItems
    else delete schema.items
  }
  if ('additionalItems' in schema) delete schema.additionalItems
}

function dropBrokenPatterns(schema: JsonObject): void {
  if (typeof schema.pattern === 'string' && !isPattern(schema.pattern)) {
    Object.assign(schema, withNote(schema, `Must match the pattern ${schema.pattern}`))
    delete schema.pattern
  }
  if (isObject(schema.patternProperties) && !Object.keys(schema.patternProperties).every(isPattern)) {
    // Without the patterns, the keys that they allow would count as additional.
    delete schema.patternProperties
    delete schema.additionalProperties
    delete schema.unevaluatedProperties
  }
}

function isPattern(pattern: string): boolean {
  try {
    RegExp(pattern, 'u')
    return true
  } catch {
    return false
  }
}
