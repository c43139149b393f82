// Calls that always ask: those that could carry a secret away, or rewrite the app's own rules.
import { basename, resolve } from 'node:path'
import { type JsonObject, stringsIn } from '../../shared/json.ts'
import { MASK } from '../../shared/text.ts'
import { fold, isInside, type Locate, LONGEST_PATH } from './paths.ts'

export interface Surroundings {
  dataFolder: string
  home: string
  mask: (text: string) => string
}

const OWN_FILES = ['servers.json', 'settings.json', 'secrets.json', 'state.json', 'gatehouse.db', '.env', 'bundles']

export function leadsIntoDataFolder(
  text: string,
  cwd: string,
  { dataFolder, home }: Surroundings,
  locate: Locate,
): boolean {
  const folders = [dataFolder, locate(dataFolder) ?? dataFolder].map(fold)
  const spelled = text
    .replaceAll(/(?<![\w/])~(?=[/\\])|\$\{?HOME\b\}?|%USERPROFILE%/g, () => home)
    .replaceAll(/%[0-7][\da-f]/gi, decodeURIComponent)

  // Anywhere in a longer text, such as a shell command, or relative to a folder that only the server knows.
  const plain = (path: string): string => fold(path).replaceAll('\\ ', ' ').replaceAll('\\', '/')
  const haystack = plain(spelled)
  const names = (path: string): boolean =>
    haystack
      .split(plain(path))
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest))
  if (folders.some(names) || OWN_FILES.some((file) => names(`${basename(dataFolder)}/${file}`))) return true

  if (spelled.length > LONGEST_PATH || spelled.includes('\n')) return false
  const path = spelled.replace(/^file:\/\/(localhost)?/i, '')
  const readings = [resolve(cwd, path), locate(resolve(cwd, path)), locate(path)]
  return readings.some((reading) => reading && folders.some((folder) => isInside(fold(reading), folder)))
}

export function concernWith(
  args: JsonObject,
  cwd: string,
  surroundings: Surroundings,
  locate: Locate,
): string | undefined {
  const all = JSON.stringify(args)
  if (surroundings.mask(all) !== all)
    return 'Its arguments hold a secret that Gatehouse knows. It would be sent as it is.'
  if (all.includes(MASK)) return `Its arguments hold ${MASK}, the mask of a secret. It could overwrite the real value.`
  const reaches = (text: string): boolean => leadsIntoDataFolder(text, cwd, surroundings, locate)
  return stringsIn(args).some(reaches) ? "Its arguments point into Gatehouse's own data folder." : undefined
}
