import { lstatSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, join, normalize, sep } from 'node:path'

/** Where an absolute path really leads, or undefined where that cannot be told. */
export type Locate = (path: string) => string | undefined

export const LONGEST_PATH = 4096

/** The path itself, or the nearest folder above it that exists. */
function existingPart(path: string): string {
  const upwards = [path]
  for (let part = path; dirname(part) !== part; part = dirname(part)) upwards.push(dirname(part))
  let [low, high] = [0, upwards.length - 1]
  while (low < high) {
    // It is nearly always one of the first two. The rest are halved, since there can be thousands.
    const probe = low < 2 ? low : Math.floor((low + high) / 2)
    if (lstatSync(upwards[probe] ?? path, { throwIfNoEntry: false })) high = probe
    else low = probe + 1
  }
  return upwards[low] ?? path
}

/** Follows links as the system would. The end of the path need not exist yet. */
function realLocation(path: string): string | undefined {
  try {
    const existing = existingPart(path)
    return normalPath(join(realpathSync.native(existing), path.slice(existing.length)))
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
  // Normalizing takes quadratic time over a run of accents, and no name has many.
  return text
    .replaceAll(/(\p{M}{30})\p{M}+/gu, '$1')
    .normalize('NFC')
    .toLowerCase()
}

export function normalPath(path: string): string {
  const normal = normalize(path)
  return dirname(normal) === normal ? normal : normal.replace(/[\\/]$/, '')
}
