import { createContext, Script } from 'node:vm'
import { validate, type OutputUnit, type SchemaDraft } from '@cfworker/json-schema'
import type { JsonObject } from '../../shared/json.ts'
import { indexSchema } from './schema-mend.ts'
import { describeProblems } from './validate-problems.ts'

export type SchemaCheck =
  | { kind: 'valid' }
  | { kind: 'invalid'; problems: string }
  | { kind: 'unchecked'; reason: string }

type Checker = (value: unknown) => SchemaCheck

const TIME_LIMIT_MS = 500
/** Without these keywords, a check takes no longer than the schema's size times the value's. */
const CAN_RUN_LONG = /"(?:pattern|patternProperties|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)":/
const LARGE_SCHEMA_LENGTH = 20_000
const MAX_REASON_LENGTH = 200

const checkers = new WeakMap<JsonObject, Checker>()

/** Checks a value against a server's own schema. A fault of the schema never counts against the value. */
export function checkAgainstSchema(schema: JsonObject, value: unknown): SchemaCheck {
  try {
    const check = checkers.get(schema) ?? createChecker(schema)
    checkers.set(schema, check)
    return check(value)
  } catch (error) {
    return { kind: 'unchecked', reason: reasonFor(error as NodeJS.ErrnoException) }
  }
}

function createChecker(schema: JsonObject): Checker {
  const { root, lookup } = indexSchema(schema)
  const draft = draftOf(schema)
  const findErrors = (value: unknown, shortCircuit: boolean): OutputUnit[] =>
    validate(value, root, { draft, shortCircuit, formatAssertions: false }, lookup).errors

  const check: Checker = (value) => {
    let errors = findErrors(value, true)
    if (errors.length === 0) return { kind: 'valid' }
    try {
      errors = findErrors(value, false)
    } catch {
      // Too many errors to collect, or a fault further on in the schema: the first error is enough.
    }
    return { kind: 'invalid', problems: describeProblems(errors, { root, lookup, value }) }
  }

  const text = JSON.stringify(schema)
  const canRunLong = text.length > LARGE_SCHEMA_LENGTH || CAN_RUN_LONG.test(text)
  return canRunLong ? (value) => withinTimeLimit(() => check(value)) : check
}

function draftOf({ $schema }: JsonObject): SchemaDraft {
  if (typeof $schema !== 'string') return '2020-12'
  // Once mended, the drafts before 7 mean the same under its rules.
  if (/draft-0[3-7]/.test($schema)) return '7'
  return $schema.includes('2019-09') ? '2019-09' : '2020-12'
}

const runTask = new Script('task()')
let context: { task?: () => SchemaCheck } | undefined

/** Only a script's time limit can interrupt a regular expression. The context is no sandbox, and need not be. */
function withinTimeLimit(task: () => SchemaCheck): SchemaCheck {
  context ??= createContext()
  context.task = task
  try {
    return runTask.runInContext(context, { timeout: TIME_LIMIT_MS }) as SchemaCheck
  } finally {
    context.task = undefined
  }
}

function reasonFor({ code, name, message }: NodeJS.ErrnoException): string {
  if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return `Checking against the schema took more than ${TIME_LIMIT_MS} ms.`
  if (name === 'RangeError') return 'The schema refers to itself without end, or the value is too large to check.'
  // The library goes on to list every address that it knows.
  const [cause = ''] = message.split(/\n| {2}Absolute URI/, 1)
  return `The schema cannot be evaluated: ${cause.slice(0, MAX_REASON_LENGTH).toWellFormed()}`
}
