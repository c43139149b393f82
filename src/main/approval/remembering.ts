const LONGEST_REMEMBERED = 4096
const MAX_REMEMBERED = 10_000

/** One call is held against every rule, so the same texts come up again and again. */
export function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>()
  return (text) => {
    if (text.length > LONGEST_REMEMBERED) return compute(text)
    const remembered = known.get(text)
    if (remembered !== undefined || known.has(text)) return remembered as T
    if (known.size === MAX_REMEMBERED) known.clear()
    const value = compute(text)
    known.set(text, value)
    return value
  }
}
