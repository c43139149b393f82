import { readFileSync, statSync } from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

export function checkConfigSize(bytes: number): void {
  if (bytes > 64 * 1024 * 1024) throw new Error('This is larger than 64 MB, the limit for a config.')
}

/** The text of a config file, without its byte order mark. Errors of the file system keep their `code`. */
export function readConfigText(path: string): string {
  // Checked before opening, since opening a pipe would wait for ever.
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error(`${path} is not a regular file. Choose the config file itself.`)
  checkConfigSize(stats.size)
  const text = decodeText(readFileSync(path))
  if (text === undefined) throw new Error(`${path} is not UTF-8 or UTF-16 text. Save it as UTF-8.`)
  return text
}

export const withPlainLineEnds = (text: string): string => text.replaceAll(/\r\n?/g, '\n')

/** Gives nothing for bytes that are neither UTF-8 nor UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes)
  } catch {
    return undefined
  }
}
