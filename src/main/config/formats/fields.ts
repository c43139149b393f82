import { splitCommandLine } from '../../../shared/command-line.ts'
import { isObject, type JsonObject } from '../../../shared/json.ts'
import { SPELLINGS, type Setting } from './keys.ts'
import { checkLimit } from './limits.ts'

/** Reads a setting under any of its spellings. Each reader gives undefined when it is absent or null. */
export interface Fields {
  text: (setting: Setting) => string | undefined
  flag: (setting: Setting) => boolean | undefined
  number: (setting: Setting) => number | undefined
  list: (setting: Setting) => string[] | undefined
  map: (setting: Setting) => Record<string, string> | undefined
}

export function fieldsOf(entry: JsonObject): Fields {
  const reader =
    <T>(read: (value: unknown, key: string) => T) =>
    (setting: Setting): T | undefined => {
      const key = SPELLINGS[setting].find((spelling) => (entry[spelling] ?? null) !== null)
      return key === undefined ? undefined : read(entry[key], key)
    }
  return {
    text: reader(readText),
    flag: reader(readFlag),
    number: reader(readNumber),
    list: reader(readList),
    map: reader(readMap),
  }
}

function readText(value: unknown, key: string): string {
  if (typeof value === 'string') return value
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new Error(`A number in "${key}" is too long to be read exactly. Put quotes around it.`)
  }
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean') return String(value)
  throw new Error(`"${key}" holds a list or an object where text is needed.`)
}

function readFlag(value: unknown, key: string): boolean {
  const word = readText(value, key).trim()
  if (/^(true|yes|on|1)$/i.test(word)) return true
  if (/^(false|no|off|0)$/i.test(word)) return false
  throw new Error(`"${key}" must be true or false.`)
}

function readNumber(value: unknown, key: string): number {
  const number = typeof value === 'string' ? Number(value) : value
  if (typeof number !== 'number' || Number.isNaN(number)) throw new Error(`"${key}" must be a number.`)
  return number
}

function readList(value: unknown, key: string): string[] {
  if (typeof value === 'string') {
    checkLimit('characters in one command line', value.length)
    // The leading word keeps a first NAME=value from being taken for a variable.
    return splitCommandLine(`command ${value}`).args
  }
  if (!Array.isArray(value)) throw new Error(`"${key}" must be a list, such as ["a", "b"].`)
  checkLimit('items in one setting', value.length)
  return value.filter((item) => item !== null).map((item) => readText(item, key))
}

function readMap(value: unknown, key: string): Record<string, string> {
  if (Array.isArray(value) && value.length === 0) return {}
  if (!isObject(value)) throw new Error(`"${key}" must be names with values, such as {"NAME": "value"}.`)
  checkLimit('items in one setting', Object.keys(value).length)
  const given = Object.entries(value).filter(([, item]) => item !== null)
  return Object.fromEntries(given.map(([name, item]) => [name, readText(item, key)]))
}
