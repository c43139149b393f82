// Within 64 MB, a config of the wrong shape could still take gigabytes to read. No real config comes near these.

export const MAX_DEPTH = 200
export const TOO_DEEP = `this is nested more than ${MAX_DEPTH} levels deep.`

const LIMITS = {
  servers: 100_000,
  'code fences': 100_000,
  'items in one setting': 100_000,
  'characters in one command line': 1_000_000,
  'TOML tables': 1_000_000,
  'YAML lines': 1_000_000,
  'YAML tokens': 1_000_000,
  // The library searches the document for each one.
  'YAML aliases': 1000,
}
type Limited = keyof typeof LIMITS

export function checkLimit(what: Limited, amount: number): void {
  if (amount > LIMITS[what])
    throw new Error(`It has more than ${LIMITS[what].toLocaleString('en')} ${what}, the limit.`)
}

/** Counts a pattern's matches without keeping them. */
export function checkMatches(what: Limited, text: string, pattern: RegExp): void {
  text.matchAll(pattern).forEach((_match, index) => checkLimit(what, index + 1))
}
