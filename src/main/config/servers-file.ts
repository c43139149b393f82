// Reads and edits the text of servers.json. An edit touches only what changed, so comments and unknown keys stay.
import { isDeepStrictEqual } from 'node:util'
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  parseTree,
} from 'jsonc-parser'
import { isObject, type JsonObject } from '../../shared/json.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { KNOWN_ENTRY_KEYS } from './formats/entry.ts'
import { parseLenientJson } from './formats/json.ts'

const ROOT_KEYS = ['mcpServers', 'servers', 'context_servers']

function locate(text: string): { root: JSONPath; entries: JsonObject } {
  const file = text.trim() === '' ? {} : parseLenientJson(text)
  if (!isObject(file)) throw new Error('It must hold an object with "mcpServers".')
  const key = ROOT_KEYS.find((candidate) => candidate in file)
  // A map of servers with nothing around it is what some READMEs show.
  const isBare = !key && Object.values(file).some((entry) => isObject(entry) && (entry.command ?? entry.url))
  const entries = isBare ? file : (file[key ?? 'mcpServers'] ?? {})
  if (!isObject(entries)) throw new Error(`"${key}" must be an object that maps names to servers.`)
  return { root: isBare ? [] : [key ?? 'mcpServers'], entries }
}

function edit(text: string, path: JSONPath, before: unknown, after: unknown): string {
  if (isDeepStrictEqual(before, after)) return text
  if (isObject(before) && isObject(after)) {
    const keys = [...new Set([...Object.keys(after), ...Object.keys(before)])]
    return keys.reduce((edited, key) => edit(edited, [...path, key], before[key], after[key]), text)
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return after.reduce<string>((edited, item, index) => edit(edited, [...path, index], before[index], item), text)
  }
  if (after === undefined) return removeProperty(text, path)
  return applyEdits(text, modify(text, path, after, { formattingOptions: { insertSpaces: true, tabSize: 2 } }))
}

/** Where the comma after a node is, if one follows it. */
function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset + length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** jsonc-parser's own removal takes the neighbouring comments with it. */
function removeProperty(text: string, path: JSONPath): string {
  const tree = parseTree(text)
  const property = tree && findNodeAtLocation(tree, path)?.parent
  if (!property) return text
  const previous = property.parent?.children?.findLast(({ offset }) => offset < property.offset)
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous))
  const end = property.offset + property.length
  // Lines that it has to itself go with it.
  const indent = /^,?[ \t]*\r?\n/.test(text.slice(end)) ? /\r?\n[ \t]*$/.exec(text.slice(0, property.offset)) : null
  const start = indent?.index ?? property.offset
  const edits = [{ offset: start, length: end - start, content: '' }]
  return applyEdits(text, comma === undefined ? edits : [...edits, { offset: comma, length: 1, content: '' }])
}

export function entriesIn(text: string): JsonObject {
  return locate(text).entries
}

/** Replaces an entry as it stands in the file, or removes it. */
export function withRawEntry(text: string, name: string, entry: unknown): string {
  const { root, entries } = locate(text)
  return edit(text, [...root, name], Object.hasOwn(entries, name) ? entries[name] : undefined, entry)
}

export function withServer(text: string, name: string, config: ServerConfig): string {
  const before = entriesIn(text)[name]
  const known: readonly string[] = [...KNOWN_ENTRY_KEYS]
  const unknown = Object.entries(isObject(before) ? before : {}).filter(([key]) => !known.includes(key))
  return withRawEntry(text, name, { ...config, ...Object.fromEntries(unknown) })
}

/** One edit for all of them: an edit for each would read the whole text again each time. */
export function withNewServers(text: string, servers: { name: string; config: ServerConfig }[]): string {
  const [first, ...others] = servers
  if (!first) return text
  const edited = withServer(text, first.name, first.config)
  const { offset, length } = findNodeAtLocation(parseTree(edited)!, [...locate(edited).root, first.name])!.parent!
  const lineStart = /\r?\n[ \t]*$/.exec(edited.slice(0, offset))?.[0] ?? '\n'
  const content = others
    .map(({ name, config }) => `,\n${JSON.stringify(name)}: ${JSON.stringify(config, null, 2)}`)
    .join('')
    .replaceAll('\n', lineStart)
  return applyEdits(edited, [{ offset: offset + length, length: 0, content }])
}

export function withServerRenamed(text: string, from: string, to: string): string {
  const tree = parseTree(text)
  const key = tree && findNodeAtLocation(tree, [...locate(text).root, from])?.parent?.children?.[0]
  return key ? applyEdits(text, [{ offset: key.offset, length: key.length, content: JSON.stringify(to) }]) : text
}
