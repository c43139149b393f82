import { isDeeperThan, isObject, mapStrings, type JsonObject } from '../../shared/json.ts'
import type { ModelTool } from '../../shared/tools.ts'
import { modelKeyName } from './names.ts'
import { mendSchema, type Subschema } from './schema-mend.ts'
import { propertiesOf, rootShape, splitConstraints } from './schema-root.ts'
import { DEFINITIONS_PATH, upgradeSchema, withNote, type UpgradedSchema } from './schema-upgrade.ts'

interface AdaptedSchema {
  schema: ModelTool['input_schema']
  /** Gives the model's arguments the keys that the server knows. */
  restoreKeys: (input: JsonObject) => JsonObject
}

const MAX_DEPTH = 200

/**
 * A server's input schema in a form that the Messages API accepts. It may allow more than the original, against which
 * calls are checked. Throws, with the reason, if there is no such form.
 */
export function adaptSchema(inputSchema: JsonObject): AdaptedSchema {
  if (isDeeperThan(inputSchema, MAX_DEPTH)) throw new Error(`Its input schema is more than ${MAX_DEPTH} levels deep.`)
  const upgraded = upgradeSchema(inputSchema)
  const shape = rootShape(upgraded)
  if (!shape) throw new Error('Its input schema does not accept an object, and the arguments of a call are always one.')

  const properties = propertiesOf(shape)
  const aliases = aliasesFor(properties.map(([key]) => key))
  // Constraints on the whole object name the server's keys, so beside aliases they can only be told.
  const { rest, rules } = aliases.size > 0 ? splitConstraints(shape.keywords) : { rest: shape.keywords, rules: [] }
  const notes = [...shape.rules, ...rules].join('\n')
  const root: JsonObject = {
    type: 'object',
    properties: Object.fromEntries(
      properties.map(([key, schema]) => {
        const alias = aliases.get(key)
        return alias ? [alias, withOriginalKey(schema, key)] : [key, schema]
      }),
    ),
    ...(shape.required.size > 0 && { required: [...new Set([...shape.required].map((k) => aliases.get(k) ?? k))] }),
    ...(notes ? withNote(rest, notes) : rest),
  }

  const originals = new Map([...aliases].map(([key, alias]) => [alias, key]))
  return {
    schema: { ...wellFormed(withDefinitions(root, upgraded.definitions)), type: 'object' },
    restoreKeys: (input) =>
      Object.fromEntries(Object.entries(input).map(([key, value]) => [originals.get(key) ?? key, value])),
  }
}

function aliasesFor(keys: string[]): Map<string, string> {
  const names = keys.map((key): [string, string] => [key, modelKeyName(key)])
  if (new Set(names.map(([, name]) => name)).size < keys.length) {
    throw new Error('Two of its arguments would have the same name for the model.')
  }
  return new Map(names.filter(([key, name]) => key !== name))
}

function withOriginalKey(schema: Subschema, key: string): Subschema {
  return schema && withNote(isObject(schema) ? schema : {}, `This is the argument ${JSON.stringify(key)}.`)
}

/** Adds the definitions that are still in use: those that were merged into the root would cost their tokens twice. */
function withDefinitions(root: JsonObject, definitions: UpgradedSchema['definitions']): JsonObject {
  if (definitions.size === 0) return root
  const used = new Map<string, Subschema>([['', root]])
  for (const schema of used.values()) {
    for (const [reference] of JSON.stringify(schema).matchAll(/#\/\$defs\/\w+/g)) {
      const definition = definitions.get(reference)
      if (definition !== undefined) used.set(reference.slice(DEFINITIONS_PATH.length), definition)
    }
  }
  used.delete('')
  return used.size > 0 ? { ...root, $defs: Object.fromEntries(used) } : root
}

function wellFormed(schema: JsonObject): JsonObject {
  // JSON.stringify escapes a surrogate only if it is alone.
  if (!/\\ud[89a-f]/.test(JSON.stringify(schema))) return schema
  // Mended again, since two names in a `required` may have become one.
  return mendSchema(mapStrings(schema, (text) => text.toWellFormed()))
}
