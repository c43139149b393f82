// Recognises, by their usual names, the arguments that describe a change to a text.
import { isObject, type JsonObject } from './json.ts'

const OLD_AND_NEW = [
  ['oldtext', 'newtext'],
  ['oldstring', 'newstring'],
  ['oldstr', 'newstr'],
  ['oldcontent', 'newcontent'],
  ['old', 'new'],
  ['search', 'replace'],
  ['find', 'replace'],
] as const
const PATH = ['path', 'filepath', 'file', 'filename', 'targetfile']
const CONTENT = ['content', 'contents', 'filetext', 'text']

function textKey(args: JsonObject, names: readonly string[]): string | undefined {
  const plain = (key: string): string => key.toLowerCase().replaceAll(/[_-]/g, '')
  return Object.keys(args).find((key) => typeof args[key] === 'string' && names.includes(plain(key)))
}

/** The names of the arguments that hold the text before and after. */
export function editIn(args: unknown): { before: string; after: string } | undefined {
  if (!isObject(args)) return undefined
  for (const [oldName, newName] of OLD_AND_NEW) {
    const [before, after] = [textKey(args, [oldName]), textKey(args, [newName])]
    if (before && after) return { before, after }
  }
  return undefined
}

/** The names of the arguments that hold a file's path and its new content. */
export function writeIn(args: JsonObject): { path: string; content: string } | undefined {
  const [path, content] = [textKey(args, PATH), textKey(args, CONTENT)]
  return path && content ? { path, content } : undefined
}
