import { lstatSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, normalize, sep } from 'node:path'
import { remembering } from './remembering.ts'

/** Where an absolute path really leads, or undefined where that cannot be told. */
export type Locate = (path: string) => string | undefined

export const LONGEST_PATH = 4096

/** The path itself, or the nearest folder above it that exists. */
function existingPart(path: string, exists: (path: string) => boolean): string {
  const upwards = [path]
  for (let part = dirname(path); part !== upwards.at(-1); part = dirname(part)) upwards.push(part)
  let [low, high] = [0, upwards.length - 1]
  while (low < high) {
    // From the middle: there can be thousands, and the upper ones are shared with other paths.
    const probe = Math.floor((low + high) / 2)
    if (exists(upwards[probe] ?? path)) high = probe
    else low = probe + 1
  }
  return upwards[low] ?? path
}

/** Follows links as the system would, to an end that need not exist yet. It remembers, so make one for each decision. */
export function createLocator(): Locate {
  const exists = remembering((path) => lstatSync(path, { throwIfNoEntry: false }) !== undefined)
  const existingPartOf = remembering((folder) => existingPart(folder, exists))
  const real = remembering((path) => realpathSync.native(path))
  return remembering((path) => {
    // Merely looking at a network path would make Windows send the user's credentials there.
    if (!isAbsolute(path) || path.length > LONGEST_PATH || /^[\\/]{2}/.test(path)) return undefined
    try {
      // By way of the parent, which many paths share.
      const parent = dirname(path)
      const above = existingPartOf(parent)
      const existing = above === parent && exists(path) ? path : above
      const target = real(existing)
      return normalPath(target === existing ? path : target + sep + path.slice(existing.length))
    } catch {
      // A link to nowhere, a loop, or a folder that may not be read.
      return undefined
    }
  })
}

/** By whole names, so `/data-old` is not inside `/data`. A folder is inside itself. Both paths are normal. */
export function isInside(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || folder.endsWith(sep) || path[folder.length] === sep)
  )
}

/** Some file systems ignore case and the form of accents. */
export const fold = remembering((text) => {
  // Normalizing takes quadratic time over a run of accents, and no name has many.
  return text
    .replaceAll(/(\p{M}{30})\p{M}+/gu, '$1')
    .normalize('NFC')
    .toLowerCase()
})

export const normalPath = remembering((path) => {
  const normal = normalize(path)
  return dirname(normal) === normal ? normal : normal.replace(/[\\/]$/, '')
})
