import { unescape } from 'node:querystring'
import type { OutputUnit, Schema } from '@cfworker/json-schema'
import { isObject, type JsonObject } from '../../shared/json.ts'
import type { SchemaLookup } from './schema-mend.ts'

/** What was checked against what. */
interface Checked {
  root: JsonObject
  lookup: SchemaLookup
  value: unknown
}

interface Problem {
  /** A JSON pointer into the value. */
  at: string
  text: string
  /** What would have been accepted in its place, where the value is of the wrong kind altogether. */
  expected?: { keyword: string; text: string }
}

const MAX_ERRORS_READ = 500
const MAX_PROBLEMS = 8
const MAX_LINE_LENGTH = 400

/** Errors that only announce the errors after them. */
const HEADINGS = new Set([
  '$dynamicRef',
  '$recursiveRef',
  '$ref',
  'additionalItems',
  'additionalProperties',
  'allOf',
  'dependentSchemas',
  'if',
  'items',
  'patternProperties',
  'prefixItems',
  'properties',
  'unevaluatedItems',
  'unevaluatedProperties',
])

/** The validator's errors as a few lines, each with a path, what was expected there and what was found. */
export function describeProblems(errors: OutputUnit[], checked: Checked): string {
  const located: OutputUnit[] = []
  for (const error of errors.slice(0, MAX_ERRORS_READ)) {
    // The error of a `false` schema does not say where that schema is. Its heading does.
    const keywordLocation = error.keyword === 'false' ? located.at(-1)?.keywordLocation : error.keywordLocation
    located.push({ ...error, keywordLocation: keywordLocation ?? '#' })
  }
  const lines = [...new Set(problemsIn(located, checked).map(toLine))]
  const shown = lines.slice(0, MAX_PROBLEMS).map((line) => clip(line, MAX_LINE_LENGTH))
  if (lines.length > MAX_PROBLEMS || errors.length > MAX_ERRORS_READ) shown.push('There are more problems.')
  return shown.join('\n').toWellFormed()
}

function problemsIn(errors: OutputUnit[], checked: Checked): Problem[] {
  const problems: Problem[] = []
  const queue = [...errors]
  for (let error = queue.shift(); error; error = queue.shift()) {
    if (HEADINGS.has(error.keyword)) continue
    const prefix = `${error.keywordLocation}/`
    const end = queue.findIndex(({ keywordLocation }) => !keywordLocation.startsWith(prefix))
    const causes = queue.splice(0, end === -1 ? queue.length : end)
    if (causes.length > 0 && (error.keyword === 'anyOf' || error.keyword === 'oneOf') && !matchesSeveral(error)) {
      const choices = Map.groupBy(causes, ({ keywordLocation }) => parseInt(keywordLocation.slice(prefix.length)))
      const failures = [...choices.values()].map((choice) => problemsIn(choice, checked))
      problems.push(...describeChoices(error.instanceLocation, failures, checked))
    } else {
      problems.push(describeError(error, checked))
    }
  }
  return problems
}

function matchesSeveral({ keyword, error }: OutputUnit): boolean {
  return keyword === 'oneOf' && !error.includes('(0 matches)')
}

/** Of the alternatives that failed, tells of those that the value was most likely meant for. */
function describeChoices(at: string, choices: Problem[][], { value }: Checked): Problem[] {
  const wrongKinds = choices.map((problems) => problems.find((problem) => problem.at === at && problem.expected))
  const rightKind = choices.filter((_, index) => !wrongKinds[index])
  if (rightKind.length === 0) {
    const text = [...new Set(wrongKinds.map((problem) => problem?.expected?.text))].join(' or ')
    return [mismatch(at, { keyword: 'type', text }, value)]
  }
  const rightTag = rightKind.filter((problems) => !problems.some(({ expected }) => expected?.keyword === 'const'))
  const likely = rightTag.length > 0 ? rightTag : rightKind
  if (likely.length === 1) return likely.flat()
  const texts = likely.map((problems) => problems.map((one) => (one.at === at ? one.text : toLine(one))).join(', '))
  return [{ at, text: `fits none of the alternatives: ${texts.map((text) => `(${text})`).join(' or ')}` }]
}

function describeError(error: OutputUnit, checked: Checked): Problem {
  const { keyword, instanceLocation: at } = error
  const schema = schemaOf(error, checked)
  const found = (): string => describeValue(valueAt(at, checked.value))
  const limit: unknown = schema?.[keyword]

  if (keyword === 'false') {
    const isExtraKey = error.keywordLocation.endsWith('/additionalProperties')
    const known = isExtraKey ? Object.keys(schema?.properties ?? {}).join(', ') : ''
    return { at, text: known ? `not allowed; the known keys are ${known}` : 'not allowed' }
  }
  if (keyword === 'required') return { at, text: error.error.replace(/^Instance does not have (.*)\.$/s, 'missing $1') }
  if (matchesSeveral(error)) return { at, text: 'fits several alternatives, and must fit exactly one' }
  if (limit !== undefined) {
    const json = clip(JSON.stringify(limit), 240)
    if (keyword === 'type') return mismatch(at, { keyword, text: [limit as string].flat().join(' or ') }, checked.value)
    if (keyword === 'const') return mismatch(at, { keyword, text: json }, checked.value)
    if (keyword === 'enum') return mismatch(at, { keyword, text: `one of ${json}` }, checked.value)
    if (keyword === 'pattern')
      return { at, text: `expected a match for /${clip(limit as string, 240)}/, got ${found()}` }
    if (keyword === 'not') return { at, text: `must not match ${json}` }
  }
  return { at, text: error.error }
}

function mismatch(at: string, expected: NonNullable<Problem['expected']>, whole: unknown): Problem {
  const value = valueAt(at, whole)
  // Models often send an object as a string of JSON.
  const isQuoted = typeof value === 'string' && /^\s*[[{]/.test(value) && /object|array/.test(expected.text)
  const hint = isQuoted ? ' (send the value itself, not its JSON in a string)' : ''
  return { at, expected, text: `expected ${expected.text}, got ${describeValue(value)}${hint}` }
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'an array'
  if (isObject(value)) return 'an object'
  return typeof value === 'string' ? `the string ${JSON.stringify(clip(value, 60))}` : JSON.stringify(value)
}

/** The subschema that holds the keyword of an error. */
function schemaOf({ keywordLocation }: OutputUnit, { root, lookup }: Checked): Schema | undefined {
  let schema: Schema | undefined = root
  for (const step of stepsOf(keywordLocation).slice(0, -1)) {
    const address: string | undefined = step === '$ref' ? schema?.__absolute_ref__ : undefined
    schema = (address ? lookup[address] : schema?.[step]) as Schema | undefined
  }
  return schema
}

function valueAt(pointer: string, value: unknown): unknown {
  return stepsOf(pointer).reduce((parent, step) => (parent as JsonObject | undefined)?.[step], value)
}

function stepsOf(pointer: string): string[] {
  // Unlike decodeURIComponent, `unescape` does not throw on an encoded lone surrogate.
  return pointer
    .split('/')
    .slice(1)
    .map((step) => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~'))
}

function toLine({ at, text }: Problem): string {
  const steps = stepsOf(at).map((step) => {
    if (/^\d+$/.test(step)) return `[${step}]`
    return /^[\w$-]{1,60}$/.test(step) ? `.${step}` : `[${JSON.stringify(clip(step, 60))}]`
  })
  return steps.length > 0 ? `${steps.join('').replace(/^\./, '')}: ${text}` : text
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text
}
