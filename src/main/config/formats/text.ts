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
  const bytes = readFileSync(path)
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new Error(`${path} is not UTF-8 or UTF-16 text. Save it as UTF-8.`)
  }
}
