import { isObject, type JsonObject } from '../../../shared/json.ts'
import type { OtherHost } from './hosts.ts'
import { looksLikeServer } from './keys.ts'
import { checkLimit } from './limits.ts'

export interface FoundEntry {
  name?: string
  raw: unknown
  host?: OtherHost
  /** The project that the server belongs to. */
  workspace?: string
}

/** The server entries in any host's file, or in a piece of one. */
export function findEntries(document: unknown): FoundEntry[] {
  if (!isObject(document)) return entriesOf(document).filter(({ raw }) => looksLikeServer(raw))
  const projects = Object.entries(objectAt(document.projects))
  const underRoots = [
    ...entriesOf(document.mcpServers, 'numStartups' in document ? 'Claude Code' : undefined),
    ...entriesOf(document.servers),
    ...entriesOf(document['mcp.servers'] ?? objectAt(document.mcp).servers, 'VS Code'),
    ...entriesOf(document.context_servers, 'Zed'),
    ...entriesOf(document.mcp_servers, 'Codex'),
    ...(isObject(document.extensions) ? gooseEntries(document.extensions) : []),
    ...projects.flatMap(([workspace, project]) =>
      entriesOf(objectAt(project).mcpServers, 'Claude Code').map((entry) => ({ ...entry, workspace })),
    ),
  ]
  if (underRoots.length > 0) return underRoots
  if (looksLikeServer(document)) return entriesOf([document])
  // Other settings can have a command too (Zed's terminal, say), so a bare map must hold nothing but objects.
  const values = Object.values(document)
  const isBareMap = !('mcpServers' in document) && values.every(isObject) && values.some(looksLikeServer)
  return isBareMap ? entriesOf(document) : []
}

/** VS Code's declared inputs, by id. */
export function findInputs(document: unknown): Map<unknown, JsonObject> {
  const root = objectAt(document)
  const inputs = root.inputs ?? root['mcp.inputs'] ?? objectAt(root.mcp).inputs
  return new Map((Array.isArray(inputs) ? inputs : []).filter(isObject).map((input) => [input.id, input]))
}

function entriesOf(root: unknown, host?: OtherHost): FoundEntry[] {
  checkLimit('servers', (Array.isArray(root) ? root : Object.keys(objectAt(root))).length)
  if (!Array.isArray(root)) return Object.entries(objectAt(root)).map(([name, raw]) => ({ name, raw, host }))
  return root.map((raw: unknown) => {
    const { name } = objectAt(raw)
    return { name: typeof name === 'string' ? name : undefined, raw, host }
  })
}

/** Gemini CLI has an `extensions` key too, which holds no objects. */
function gooseEntries(extensions: JsonObject): FoundEntry[] {
  return entriesOf(extensions, 'Goose').filter(({ raw }) => isObject(raw))
}

function objectAt(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}
