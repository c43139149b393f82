import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { adaptSchema } from '../../src/main/tools/schema.ts'
import { checkAgainstSchema } from '../../src/main/tools/validate.ts'
import { stringsIn } from '../../src/shared/json.ts'

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#'
const ajv = new Ajv2020({ strict: false, validateFormats: false, addUsedSchema: false })
const object = (properties, rest) => ({ type: 'object', properties, ...rest })

/** Frozen all the way down, so that any write throws. */
const frozen = (value) => JSON.parse(JSON.stringify(value), (_key, item) => Object.freeze(item))

/** Adapts a schema, and holds the result to the API's rules. */
function adapt(original) {
  const adapted = adaptSchema(frozen(original))
  const { schema } = adapted
  expect(schema.type).toBe('object')
  expect(['anyOf', 'oneOf', 'allOf', '$ref'].filter((keyword) => keyword in schema)).toEqual([])
  expect(Object.keys(schema.properties).filter((key) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(key))).toEqual([])
  expect(stringsIn(schema).filter((text) => !text.isWellFormed())).toEqual([])
  expect(ajv.validateSchema(schema), ajv.errorsText()).toBe(true)
  return adapted
}

/** Each definition uses the next one twice. */
function doubling(keyword, levels) {
  const next = (level) => ({ $ref: `#/$defs/d${level + 1}` })
  const steps = Array.from({ length: levels }, (_, level) => [`d${level}`, { [keyword]: [next(level), next(level)] }])
  return { $ref: '#/$defs/d0', $defs: { ...Object.fromEntries(steps), [`d${levels}`]: object({ a: {} }) } }
}

const oddKey = fc.constantFrom('a', 'b', 'a b', '', '__proto__', 'constructor', '$ref', 'x/y', '\ud800', '\udc00')
const KEYWORDS = `$anchor $comment $defs $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema
  $vocabulary __proto__ additionalItems additionalProperties allOf anyOf const contains contentEncoding contentSchema
  default definitions dependencies dependentRequired dependentSchemas deprecated description else enum examples
  exclusiveMaximum exclusiveMinimum format id if items maxContains maxItems maxLength maximum minLength minProperties
  minimum multipleOf not nullable oneOf pattern patternProperties prefixItems properties propertyNames readOnly required
  then title type unevaluatedItems unevaluatedProperties uniqueItems x-vendor`.split(/\s+/)
const { oddSchema } = fc.letrec((tie) => {
  const depth = { maxDepth: 3, depthIdentifier: 'schema' }
  const child = fc.oneof(depth, fc.constantFrom({}, true, false, { type: 'string' }), tie('oddSchema'))
  const children = fc.array(child, { maxLength: 3 })
  const named = fc.array(fc.tuple(oddKey, child), { maxLength: 3 }).map(Object.fromEntries)
  const scalar = fc.constantFrom(null, true, false, -1, 0, 1.5, 'object', 'Str', '(', '#a', DRAFT_7, '\ud800')
  const reference = fc.constantFrom('#', '#/$defs/a', '#/definitions/b', '#/properties/a%20b', '#/anyOf/0', '#a', 'b')
  const entry = fc.oneof(
    fc.tuple(
      fc.constantFrom(...KEYWORDS),
      fc.oneof(scalar, fc.array(fc.oneof(scalar, oddKey)), child, children, named),
    ),
    fc.tuple(fc.constantFrom('properties', '$defs', 'definitions'), named),
    fc.tuple(fc.constantFrom('allOf', 'anyOf', 'oneOf', 'items'), children),
    fc.tuple(fc.constant('$ref'), reference),
    fc.tuple(fc.constant('required'), fc.array(oddKey)),
  )
  return { oddSchema: fc.array(entry, { maxLength: 5 }).map(Object.fromEntries) }
})

describe('adapting a schema for the model', () => {
  test('a usual schema is unchanged', () => {
    const schema = object(
      { to: { $ref: '#/$defs/Person' }, tags: { type: 'array', items: { type: 'string', pattern: '^\\w+$' } } },
      { required: ['to'], additionalProperties: false, $defs: { Person: object({ id: { type: 'integer' } }) } },
    )
    expect(adapt(schema).schema).toEqual(schema)
  })

  test.each([{}, { type: ['object', 'null'] }, { $schema: DRAFT_7, properties: null, required: [] }])(
    '%j takes any object',
    (schema) => {
      expect(adapt(schema).schema).toEqual(object({}))
    },
  )

  test.each([
    [
      { items: [{ type: 'string' }], additionalItems: false },
      { prefixItems: [{ type: 'string' }], items: false },
    ],
    [
      { minimum: 1, exclusiveMinimum: true, maximum: 5, exclusiveMaximum: false },
      { exclusiveMinimum: 1, maximum: 5 },
    ],
    [object({ a: { required: true } }), object({ a: {} }, { required: ['a'] })],
    [{ type: ['Int', 'integer', 'str'] }, { type: ['integer', 'string'] }],
    [{ type: 'string', nullable: true }, { type: ['string', 'null'] }],
    [{ type: 'any', description: null, minLength: -1, enum: 'a', anyOf: [] }, {}],
    ['string', { type: 'string' }],
    [{ pattern: '(?P<a>x)' }, { description: 'Must match the pattern (?P<a>x)' }],
    [{ description: 'cut \ud83d' }, { description: 'cut \ufffd' }],
    [{ $ref: 'urn:example:elsewhere' }, { description: 'Its schema, urn:example:elsewhere, is not available.' }],
  ])('%j becomes %j', (property, expected) => {
    expect(adapt(object({ p: property })).schema.properties.p).toEqual(expected)
  })

  test('a root anyOf is told in words, and still holds for calls', () => {
    const original = { type: 'object', anyOf: [{ required: ['a'] }, { required: ['b'] }] }
    expect(adapt(original).schema.description).toContain('at least one of these: (1) Requires "a". (2) Requires "b".')
    expect(checkAgainstSchema(original, { b: 1 }).kind).toBe('valid')
    expect(checkAgainstSchema(original, {}).kind).toBe('invalid')
  })

  test('the alternatives of a root oneOf are merged', () => {
    const { schema } = adapt({
      oneOf: [{ $ref: '#/$defs/Add' }, object({ op: { const: 'clear' } }, { required: ['op'] }), { type: 'null' }],
      $defs: { Add: object({ op: { const: 'add' }, n: { type: 'number' } }, { required: ['op', 'n'] }) },
    })
    expect(schema).toEqual({
      ...object({ op: { anyOf: [{ const: 'add' }, { const: 'clear' }] }, n: { type: 'number' } }),
      required: ['op'],
      description: expect.stringContaining('(1) Requires "op" = "add", "n". (2) Requires "op" = "clear".'),
    })
  })

  test('a root $ref and allOf are merged', () => {
    const { schema } = adapt({
      $ref: '#/definitions/Args',
      definitions: {
        Args: { allOf: [object({ a: {} }, { required: ['a'] }), object({ b: {} }, { maxProperties: 1 })] },
      },
    })
    expect(schema).toEqual({
      ...object({ a: {}, b: {} }, { required: ['a'] }),
      description: 'The arguments must also match {"maxProperties":1}.',
    })
  })

  test('odd keys get aliases, which are mapped back, and references to them still resolve', () => {
    const { schema, restoreKeys } = adapt(
      object(
        { 'ids[]': { type: 'integer' }, copy: { $ref: '#/properties/ids[]' }, child: { $ref: '#' } },
        { required: ['ids[]'] },
      ),
    )
    const [alias] = schema.required
    const input = { [alias]: 1, copy: 2, child: { 'ids[]': 3 } }
    expect(ajv.validate(schema, input)).toBe(true)
    expect(ajv.validate(schema, { ...input, copy: 'two' })).toBe(false)
    expect(restoreKeys(input)).toEqual({ 'ids[]': 1, copy: 2, child: { 'ids[]': 3 } })
  })

  test.each([
    { p: { $ref: '#n' }, q: { $anchor: 'n', type: 'number' } },
    { p: { $ref: 'n.json' }, q: { $id: 'n.json', type: 'number' } },
    { p: { $dynamicRef: '#n' }, q: { $dynamicAnchor: 'n', type: 'number' } },
    { p: { $ref: '#/properties/q/items/0' }, q: { items: [{ type: 'number' }] } },
    { p: { $ref: '#/properties/q' }, q: { $id: 'twice', type: 'number' }, r: { $id: 'twice', type: 'number' } },
  ])('the reference in %j still resolves', (properties) => {
    const { schema } = adapt(object(properties))
    expect([ajv.validate(schema, { p: 1 }), ajv.validate(schema, { p: 'one' })]).toEqual([true, false])
  })

  test('__proto__ is a key like any other', () => {
    const { schema, restoreKeys } = adapt(object({ ['__proto__']: { type: 'object' } }))
    expect(Object.keys(schema.properties)).toEqual(['__proto__'])
    expect(JSON.stringify(restoreKeys({ ['__proto__']: { a: 1 } }))).toBe('{"__proto__":{"a":1}}')
  })

  test.each(['allOf', 'anyOf'])('references that double at each level of %s do not multiply it', (keyword) => {
    const { schema } = adapt(doubling(keyword, 40))
    expect(schema.properties).toEqual({ a: {} })
    expect(JSON.stringify(schema).length).toBeLessThan(3000)
  })

  test.each([
    [{ type: 'string' }, 'does not accept an object'],
    [{ anyOf: [{ type: 'array' }, false] }, 'does not accept an object'],
    [doubling('allOf', 200), 'levels deep'],
    [Array.from({ length: 5000 }).reduce((not) => ({ not }), {}), 'levels deep'],
  ])('schema %# is refused, with the reason', (schema, reason) => {
    expect(() => adaptSchema(schema)).toThrow(reason)
  })

  test('any schema is made acceptable, or refused with a plain reason', () => {
    let refused = 0
    fc.assert(
      fc.property(oddSchema, (original) => {
        try {
          adaptSchema(original)
        } catch (error) {
          refused++
          expect(error.message).toMatch(/^Its input schema/)
          return
        }
        const { schema, restoreKeys } = adapt(original)
        expect(Object.keys(restoreKeys(schema.properties))).toHaveLength(Object.keys(schema.properties).length)
        for (const [, name] of JSON.stringify(schema).matchAll(/"#\/\$defs\/(\w+)"/g)) {
          // The same text may be left over in a value that is no schema, such as a default.
          if (name !== 'a') expect(Object.keys(schema.$defs)).toContain(name)
        }
      }),
      { seed: 1, numRuns: 2000 },
    )
    expect(refused).toBeLessThan(300)
  })
})

describe('checking a value', () => {
  const check = (property, value, rest) =>
    checkAgainstSchema(frozen(object({ p: property }, rest)), frozen({ p: value }))
  const tagged = (tag, properties) => object({ op: { const: tag }, ...properties })

  test.each([
    [{ type: 'integer' }, '3', 'p: expected integer, got the string "3"'],
    [{ enum: ['a', 'b'] }, 1, 'p: expected one of ["a","b"], got 1'],
    [{ pattern: '^\\d+$' }, 'x', 'p: expected a match for /^\\d+$/, got the string "x"'],
    [{ minimum: 1 }, 0, 'p: 0 is less than 1.'],
    [{ required: ['a', 'b'] }, {}, 'p: missing required property "a"\np: missing required property "b"'],
    [object({ a: {} }, { additionalProperties: false }), { b: 1 }, 'p.b: not allowed; the known keys are a'],
    [{ items: object({ 'é/x': { type: 'null' } }) }, [{}, { 'é/x': [] }], 'p[1]["é/x"]: expected null, got an array'],
    [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 1, 'p: expected string or null, got 1'],
    [{ anyOf: [{ required: ['a'] }, { type: 'null' }] }, {}, 'p: missing required property "a"'],
    [
      { oneOf: [tagged('a'), tagged('b', { n: { type: 'number' } })] },
      { op: 'b', n: true },
      'p.n: expected number, got true',
    ],
    [{ oneOf: [{}, {}] }, 1, 'p: fits several alternatives, and must fit exactly one'],
    [{ items: [{ type: 'string' }] }, [1], 'p[0]: expected string, got 1'],
    [{ minimum: 1, exclusiveMinimum: true }, 1, 'p: 1 is less than or equal to 1.'],
  ])('%j refuses %j', (property, value, problems) => {
    expect(check(property, value)).toEqual({ kind: 'invalid', problems })
  })

  test('an object sent as a string of JSON is named as such, through a $ref', () => {
    expect(check({ $ref: '#/$defs/P' }, '{"x":1}', { $defs: { P: object({}) } }).problems).toBe(
      'p: expected object, got the string "{\\"x\\":1}" (send the value itself, not its JSON in a string)',
    )
  })

  test.each([
    ['a long string', { type: 'number' }, '😀'.repeat(500_000)],
    ['a long key', { additionalProperties: false }, { ['k'.repeat(100_000)]: 1 }],
    ['many faults', { items: { type: 'string' } }, Array.from({ length: 100_000 }, () => 0)],
  ])('the problems stay short for %s', (_name, property, value) => {
    const { kind, problems } = check(property, value)
    expect(kind).toBe('invalid')
    expect(problems.length).toBeLessThan(500)
  })

  test.each([
    [{ format: 'date-time' }, 'tomorrow'],
    [{ type: 'any', maxLength: null, required: true }, 'text'],
    [{ type: 'string', nullable: true }, null],
    [{ multipleOf: 0.01 }, 19.99],
  ])('%j accepts %j', (property, value) => {
    expect(check(property, value)).toEqual({ kind: 'valid' })
    expect(check(property, value, { $schema: DRAFT_7 })).toEqual({ kind: 'valid' })
  })

  test('the declared draft decides whether the keywords beside a $ref count', () => {
    const property = { $ref: '#/definitions/any', type: 'string' }
    expect(check(property, 1, { definitions: { any: {} } }).kind).toBe('invalid')
    expect(check(property, 1, { definitions: { any: {} }, $schema: DRAFT_7 }).kind).toBe('valid')
  })

  test.each([
    [{ $ref: 'urn:example:elsewhere' }, 'Unresolved $ref "urn:example:elsewhere"'],
    [{ pattern: '(' }, 'Invalid regular expression'],
    [{ $ref: '#/properties/p' }, 'refers to itself'],
    [{ pattern: '^(a+)+$' }, 'took more than'],
  ])('%j leaves the value unchecked', (property, reason) => {
    expect(check(property, `${'a'.repeat(60)}!`)).toEqual({
      kind: 'unchecked',
      reason: expect.stringContaining(reason),
    })
  })

  test('references that double at each level are given up, and the next check works', () => {
    expect(checkAgainstSchema(doubling('allOf', 60), {}).kind).toBe('unchecked')
    expect(checkAgainstSchema(doubling('allOf', 2), {}).kind).toBe('valid')
  })

  test('any refusal comes with well-formed words', () => {
    const value = fc.array(fc.tuple(oddKey, fc.jsonValue({ maxDepth: 1 }))).map(Object.fromEntries)
    fc.assert(
      fc.property(oddSchema, value, (schema, input) => {
        const { problems = 'none', reason = '' } = checkAgainstSchema(frozen(schema), frozen(input))
        expect(problems !== '' && problems.isWellFormed()).toBe(true)
        expect(reason).not.toMatch(/Cannot read|not iterable|not extensible/)
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})
