import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, normalize, sep } from 'node:path'

/** Where an absolute path really leads, or undefined where that cannot be told. */
export type Locate = (path: string) => string | undefined

export const LONGEST_PATH = 4096

/** Follows links as the system would. The end of the path need not exist yet. */
function realLocation(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path)
    const parent = dirname(path) === path ? undefined : realLocation(dirname(path))
    return parent && join(parent, basename(path))
  } catch {
    // A link to nowhere, a loop, or a folder that may not be read.
    return undefined
  }
}

/** Remembers its answers, so make one for each decision. */
export function createLocator(): Locate {
  const known = new Map<string, string | undefined>()
  return (path) => {
    // Merely looking at a network path would make Windows send the user's credentials there.
    const isUsable = isAbsolute(path) && path.length <= LONGEST_PATH && !/^[\\/]{2}/.test(path)
    if (isUsable && !known.has(path)) known.set(path, realLocation(path))
    return known.get(path)
  }
}

/** By whole names, so `/data-old` is not inside `/data`. A folder is inside itself. Both paths are normal. */
export function isInside(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || folder.endsWith(sep) || path[folder.length] === sep)
  )
}

/** Some file systems ignore case and the form of accents. */
export function fold(text: string): string {
  return text.normalize('NFC').toLowerCase()
}

export function normalPath(path: string): string {
  const normal = normalize(path)
  return dirname(normal) === normal ? normal : normal.replace(/[\\/]$/, '')
}
