/** What stands in for a secret, wherever one would be shown or sent on. */
export const MASK = '[secret hidden]'

/** The start of a text, never cut through a surrogate pair. */
export function head(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff
  return text.slice(0, splitsPair ? length - 1 : length)
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${head(text, length - 1)}…` : text
}

export function count(amount: number, noun: string): string {
  // Small numbers need no locale, whose data takes a while to load.
  return `${amount < 1000 ? amount : amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`
}

export function formatBytes(size: number): string {
  if (size < 1024) return count(size, 'byte')
  return size < 1024 ** 2 ? `${Math.round(size / 1024)} KB` : `${(size / 1024 ** 2).toFixed(1)} MB`
}

/** A rough figure for text and JSON alike: only the API knows the real one. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The innermost cause, which for a network error is the one that says what happened. */
export function rootCause(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0])
  if (error instanceof Error && error.cause instanceof Error) return rootCause(error.cause)
  // On a certificate, Node advises a flag that the user cannot pass and the app does not need.
  return messageOf(error).replace(/; if the root CA.*/s, '')
}
