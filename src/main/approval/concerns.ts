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

const plain = (path: string): string => fold(path).replaceAll('\\ ', ' ').replaceAll('\\', '/')

/** Gives a test of whether a text leads into the data folder. */
export function dataFolderTest(
  cwd: string,
  { dataFolder, home }: Surroundings,
  locate: Locate,
): (text: string) => boolean {
  const folders = [dataFolder, locate(dataFolder) ?? dataFolder].map(fold)
  // Anywhere in a longer text, such as a shell command, or relative to a folder that only the server knows.
  const [own, files] = [plain(basename(dataFolder)), OWN_FILES.map((file) => RegExp.escape(file)).join('|')]
  const places = [...folders.map((folder) => RegExp.escape(plain(folder))), `${RegExp.escape(own)}/(?:${files})`]
  const mention = new RegExp(`(?:${places.join('|')})(?![\\w-])`)
  const isWithin = (path: string | undefined): boolean =>
    path !== undefined && folders.some((folder) => isInside(fold(path), folder))

  return (text) => {
    const spelled = text
      .replaceAll(/(?<![\w/])~(?=[/\\])|\$\{?HOME\b\}?|%USERPROFILE%/g, () => home)
      .replaceAll(/%[0-7][\da-f]/gi, decodeURIComponent)
    if (mention.test(plain(spelled))) return true
    if (spelled.length > LONGEST_PATH || spelled.includes('\n')) return false
    const path = spelled.replace(/^file:\/\/(localhost)?/i, '')
    const resolved = resolve(cwd, path)
    return isWithin(resolved) || isWithin(locate(resolved)) || isWithin(locate(path))
  }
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
  const reaches = dataFolderTest(cwd, surroundings, locate)
  return [...new Set(stringsIn(args))].some(reaches)
    ? "Its arguments point into Gatehouse's own data folder."
    : undefined
}
