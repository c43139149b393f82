// How well an argument fits a condition. An allow needs `yes`; a deny is set off by `yes` or `partly`.
import { isAbsolute } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Condition } from '../../shared/rules.ts'
import { fold, isInside, type Locate, LONGEST_PATH, normalPath } from './paths.ts'
import { remembering } from './remembering.ts'

/** From worst to best. `unclear`: it may fit, depending on how the server reads it. `partly`: it fits in a roundabout way. */
const FITS = ['no', 'unclear', 'partly', 'yes'] as const
export type Fit = (typeof FITS)[number]

export const worstFit = (fits: Fit[]): Fit => FITS.find((fit) => fits.includes(fit)) ?? 'yes'
const bestFit = (fits: Fit[]): Fit => FITS.findLast((fit) => fits.includes(fit)) ?? 'no'

/** A list fits when every member does. One member is enough to fit partly. */
function eachOf(value: unknown, fitOf: (member: unknown) => Fit): Fit {
  if (!Array.isArray(value)) return fitOf(value)
  const fits = value.map((member) => eachOf(member, fitOf))
  if (fits.length === 0) return 'unclear'
  return worstFit(fits) === 'yes' ? 'yes' : worstFit([bestFit(fits), 'partly'])
}

const isAmong = (value: unknown, items: unknown[]): boolean =>
  typeof value === 'string' ? items.includes(value) : items.some((item) => isDeepStrictEqual(value, item))

const readSpelling = remembering((text) => {
  const trimmed = text.trim()
  return { plain: fold(normalPath(trimmed)), path: isAbsolute(trimmed) ? trimmed : undefined }
})

function isRespelling(value: unknown, wanted: unknown, locate: Locate): boolean {
  if (typeof value === 'object' || typeof wanted === 'object') return false
  const given = readSpelling(`${value as string}`)
  const expected = readSpelling(`${wanted as string}`)
  if (given.plain === expected.plain) return true
  if (!expected.path) return false
  return !given.path || (locate(given.path) ?? locate(expected.path)) === locate(expected.path)
}

function fitValues(value: unknown, wanted: unknown[], strict: boolean, locate: Locate): Fit {
  if (Array.isArray(value) && isAmong(value, wanted)) return 'yes'
  return eachOf(value, (member) => {
    if (isAmong(member, wanted)) return 'yes'
    if (strict) return 'no'
    const members = wanted.some(Array.isArray) ? wanted.flat() : wanted
    if (isAmong(member, members)) return 'partly'
    return members.some((item) => isRespelling(member, item, locate)) ? 'unclear' : 'no'
  })
}

const overlap = (one: string, other: string): boolean => isInside(one, other) || isInside(other, one)
const distinct = (paths: (string | undefined)[]): string[] =>
  paths.filter((path, index): path is string => path !== undefined && paths.indexOf(path) === index)

function fitFolder(path: unknown, folder: string, strict: boolean, locate: Locate): Fit {
  if (typeof path !== 'string' || !isAbsolute(path)) return 'unclear'
  // An allow only ever covers a plain spelling, so the rest need not cost a look at the disk.
  if (strict && !path.startsWith(folder)) return 'no'
  const written = normalPath(path)
  const real = locate(path)
  const realFolder = locate(folder) ?? folder
  // A server may expand variables and wildcards, decode escapes, or take a backslash for a separator.
  const isOpenToReading = /\$[{(A-Za-z_]|%[\da-f]{2}|%\w+%|[*?\0]|[\\/]\.\.\s*([\\/]|$)/i.test(path)
  const isDirect = isInside(written, folder) && real?.slice(realFolder.length) === written.slice(folder.length)
  if (real && isDirect && isInside(real, realFolder) && !isOpenToReading) return 'yes'

  // A server may resolve `..` before or after it follows links.
  const readings = distinct([written, real, locate(written)])
  const places = distinct([folder, realFolder])
  let fit: Fit = isOpenToReading || !real ? 'unclear' : 'no'
  for (const reading of readings) {
    for (const place of places) {
      if (isInside(reading, place)) return 'partly'
      if (overlap(fold(reading), fold(place))) fit = 'unclear'
    }
  }
  return fit
}

const readAddress = remembering((address) => {
  // Parsers disagree on addresses with these in front of the path.
  const isPlain = /^https?:\/\/[^\s\\@%/?#]{1,300}([/?#]|$)/i.test(address) && !/[\t\r\n]/.test(address)
  // Parsing a host takes more than linear time.
  const url = isPlain || address.length <= LONGEST_PATH ? URL.parse(address) : null
  if (!url?.hostname) return null
  return { isPlain, withPort: url.host, name: url.hostname.toLowerCase().replace(/(?<!\.)\.+$/, '') }
})

function fitHost(value: unknown, host: string): Fit {
  const address = typeof value === 'string' && readAddress(value)
  if (!address) return 'unclear'
  const { isPlain, withPort, name } = address
  if (withPort === host && isPlain) return 'yes'
  const wanted = host.replace(/:\d+$/, '')
  if (name === wanted || name.endsWith(`.${wanted}`)) return wanted === host || withPort === host ? 'partly' : 'unclear'
  return isPlain && !name.includes(wanted) ? 'no' : 'unclear'
}

/** With `strict`, only `yes` matters, and the other answers are not told apart. */
export function fitCondition(condition: Condition, value: unknown, strict: boolean, locate: Locate): Fit {
  switch (condition.test) {
    case 'anything':
      return 'yes'
    case 'equals':
      if (strict) return isDeepStrictEqual(value, condition.value) ? 'yes' : 'no'
      return fitValues(value, [condition.value], strict, locate)
    case 'one-of':
      return fitValues(value, condition.values, strict, locate)
    case 'in-folder':
      return eachOf(value, (member) => fitFolder(member, condition.folder, strict, locate))
    case 'on-host':
      return eachOf(value, (member) => fitHost(member, condition.host))
  }
}
