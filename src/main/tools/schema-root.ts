import { isObject, type JsonObject } from '../../shared/json.ts'
import { shorten } from '../../shared/text.ts'
import type { Subschema } from './schema-mend.ts'
import type { UpgradedSchema } from './schema-upgrade.ts'

/** What a schema says about an object, with its `$ref`, `allOf`, `anyOf` and `oneOf` dissolved. */
export interface ObjectShape {
  /** For each key, the schemas that all apply. */
  certain: Map<string, Set<Subschema>>
  /** For each key, the schemas of the alternatives that name it. */
  possible: Map<string, Set<Subschema>>
  required: Set<string>
  /** Sentences for the constraints that one flat schema cannot hold. */
  rules: Set<string>
  keywords: JsonObject
}

const MAX_DEPTH = 100
const MAX_RULE_LENGTH = 2000
/** Keywords that mean the same, or less, once they are moved from a part to the whole. */
const INHERITED = ['additionalProperties', 'description', 'patternProperties', 'title', 'unevaluatedProperties']
const CONSTRAINTS = [
  'const',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'enum',
  'if',
  'then',
  'else',
  'maxProperties',
  'minProperties',
  'not',
  'propertyNames',
]

/** The root of a schema as one object, or undefined if it accepts no object. */
export function rootShape({ root, definitions }: UpgradedSchema): ObjectShape | undefined {
  const shapes = new Map<Subschema, ObjectShape | undefined>()

  function shapeOf(schema: Subschema, depth: number): ObjectShape | undefined {
    if (!isObject(schema)) return schema ? ownShape({}) : undefined
    if (depth > MAX_DEPTH) throw new Error(`Its input schema has references more than ${MAX_DEPTH} levels deep.`)
    if (!shapes.has(schema)) {
      // A schema that leads back to itself adds nothing the second time.
      shapes.set(schema, ownShape({}))
      shapes.set(schema, dissolve(schema, depth))
    }
    return shapes.get(schema)
  }

  function dissolve({ $ref, allOf, anyOf, oneOf, type, ...own }: JsonObject, depth: number): ObjectShape | undefined {
    if (type !== undefined && ![type].flat().includes('object')) return undefined
    const shapesOf = (list: unknown): (ObjectShape | undefined)[] =>
      (list as Subschema[]).map((schema) => shapeOf(schema, depth + 1))

    const shape = ownShape(own)
    const target = typeof $ref === 'string' ? [definitions.get($ref)] : []
    for (const part of new Set([...shapesOf(target), ...shapesOf(allOf ?? [])])) {
      if (!part) return undefined
      addPart(shape, part)
    }
    for (const [howMany, list] of [
      ['at least one', anyOf],
      ['exactly one', oneOf],
    ] as const) {
      if (!list) continue
      const [first, ...others] = [...new Set(shapesOf(list))].filter((choice) => choice !== undefined)
      if (!first) return undefined
      if (others.length === 0) addPart(shape, first)
      else addChoices(shape, [first, ...others], howMany)
    }
    return shape
  }

  return shapeOf(root, 0)
}

/** One schema for each key. Those of the alternatives count only where nothing is certain. */
export function propertiesOf({ certain, possible }: ObjectShape): [string, Subschema][] {
  return [...new Set([...certain.keys(), ...possible.keys()])].map((key) => {
    const schemas = certain.get(key)
    return [key, schemas ? combine('allOf', schemas) : combine('anyOf', possible.get(key) ?? new Set())]
  })
}

/** Takes the keywords that constrain a whole object out of a schema, and puts them into a sentence. */
export function splitConstraints(keywords: JsonObject): { rest: JsonObject; rules: string[] } {
  const constraints = CONSTRAINTS.filter((keyword) => keyword in keywords).map((key) => [key, keywords[key]])
  const rule = `The arguments must also match ${JSON.stringify(Object.fromEntries(constraints))}.`
  return {
    rest: Object.fromEntries(Object.entries(keywords).filter(([keyword]) => !CONSTRAINTS.includes(keyword))),
    rules: constraints.length > 0 ? [shorten(rule, MAX_RULE_LENGTH)] : [],
  }
}

function ownShape({ properties = {}, required = [], ...keywords }: JsonObject): ObjectShape {
  const entries = Object.entries(properties as Record<string, Subschema>)
  return {
    certain: new Map(entries.map(([key, schema]) => [key, new Set([schema])])),
    possible: new Map(),
    required: new Set(required as string[]),
    rules: new Set(),
    keywords,
  }
}

function addPart(shape: ObjectShape, part: ObjectShape): void {
  addSchemas(shape.certain, part.certain)
  addSchemas(shape.possible, part.possible)
  for (const key of part.required) shape.required.add(key)
  for (const rule of rulesOf(part)) shape.rules.add(rule)
  for (const keyword of INHERITED) if (keyword in part.keywords) shape.keywords[keyword] ??= part.keywords[keyword]
}

function addChoices(shape: ObjectShape, choices: [ObjectShape, ...ObjectShape[]], howMany: string): void {
  for (const choice of choices) {
    addSchemas(shape.possible, choice.certain)
    addSchemas(shape.possible, choice.possible)
  }
  for (const key of choices[0].required) if (choices.every(({ required }) => required.has(key))) shape.required.add(key)
  const list = choices.map((choice, index) => `(${index + 1}) ${describeChoice(choice)}`).join(' ')
  shape.rules.add(shorten(`The arguments must fit ${howMany} of these: ${list}`, MAX_RULE_LENGTH))
}

function addSchemas(to: ObjectShape['certain'], from: ObjectShape['certain']): void {
  for (const [key, schemas] of from) {
    const known = to.get(key) ?? new Set()
    for (const schema of schemas) known.add(schema)
    to.set(key, known)
  }
}

function describeChoice(choice: ObjectShape): string {
  const { certain, required, keywords } = choice
  const describeKey = (key: string): string => {
    const fixed = [...(certain.get(key) ?? [])].filter(isObject).find((schema) => 'const' in schema || schema.enum)
    if (!fixed) return JSON.stringify(key)
    const values = 'const' in fixed ? [fixed.const] : (fixed.enum as unknown[])
    return `${JSON.stringify(key)} = ${values.map((value) => JSON.stringify(value)).join(' or ')}`
  }
  const optional = [...certain.keys()].filter((key) => !required.has(key))
  const sentences = [
    required.size > 0 && `Requires ${[...required].map(describeKey).join(', ')}.`,
    optional.length > 0 && `May have ${optional.map(describeKey).join(', ')}.`,
    ...rulesOf(choice).map((rule) => `[${rule}]`),
    typeof keywords.description === 'string' && keywords.description,
  ]
  return sentences.filter(Boolean).join(' ') || 'Anything.'
}

function rulesOf({ rules, keywords }: ObjectShape): string[] {
  return [...rules, ...splitConstraints(keywords).rules]
}

function combine(keyword: 'allOf' | 'anyOf', schemas: Set<Subschema>): Subschema {
  const list = [...schemas]
  const distinct =
    list.length > 1 ? [...new Map(list.map((schema) => [JSON.stringify(schema), schema])).values()] : list
  return distinct.length > 1 ? { [keyword]: distinct } : (distinct[0] ?? {})
}
