// A file beside the binary marks the fallback runtime. It travels with the runtime into a package.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const FALLBACK_MARK = 'FALLBACK'

/**
 * The Electron version of the fallback runtime, if that is what this folder holds.
 * @param {string} folder
 * @returns {string | undefined}
 */
export function fallbackVersion(folder) {
  const mark = join(folder, FALLBACK_MARK)
  return existsSync(mark) ? readFileSync(mark, 'utf8') : undefined
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function warnOfFallback(folder) {
  const version = fallbackVersion(folder)
  if (version) console.warn(`Using Electron ${version} from conda-forge, an older runtime than releases are built on.`)
}
