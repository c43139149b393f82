import type { ImportedServer, ImportInput, ParsedConfig } from '../../../shared/import.ts'
import { canonicalJson, isObject, mapStrings, stringsIn, type JsonObject } from '../../../shared/json.ts'
import type { ServerConfig } from '../../../shared/server-config.ts'
import { readEntry } from './entry.ts'
import { hostOfEntry, hostOfPath } from './hosts.ts'
import { checkMatches } from './limits.ts'
import { deriveName, uniqueNames } from './names.ts'
import { findEntries, findInputs, type FoundEntry } from './roots.ts'
import { NO_SERVERS, parseAnySyntax } from './syntax.ts'
import { checkConfigSize, withPlainLineEnds } from './text.ts'
import { braceVariables, convertVariables } from './variables.ts'

interface ParseContext {
  path?: string
  home: string
}

interface Section {
  entries: FoundEntry[]
  declared: Map<unknown, JsonObject>
}

const FENCE = /^[ \t]*(?:```|~~~).*$/m
const PROJECT_FILE = /^(.+)[\\/](?:\.mcp\.json|\.(?:vscode|cursor|gemini|zed|codex)[\\/][^\\/]+)$/

/** The servers in another host's file, in a piece of one, or in a README's code blocks. Runs nothing. */
export function parseConfig(text: string, context: ParseContext): ParsedConfig {
  checkConfigSize(Buffer.byteLength(text))
  if (text.trim() === '') throw new Error('The config is empty.')
  if (text.includes('\0'))
    throw new Error('This is not text, or is UTF-16 without a byte order mark. Save it as UTF-8.')
  const { sections, skipped } = readSections(withPlainLineEnds(text.replace(/^\uFEFF/, '')), context.path)
  const servers: ImportedServer[] = []
  const inputs = new Map<string, ImportInput>()
  const seen = new Set<string>()
  const claimName = uniqueNames()

  for (const { entries, declared } of sections) {
    for (const entry of entries) {
      try {
        const { asked, ...server } = importEntry(entry, declared, context)
        // A README shows one server once for each host.
        const identity = canonicalJson([server.name, server.config])
        if (seen.has(identity)) continue
        seen.add(identity)
        const name = claimName(server.name)
        if (name !== server.name.trim()) server.notes.push('It was renamed, as its name was taken or too long.')
        servers.push({ ...server, name })
        for (const input of asked) inputs.set(input.id, input)
      } catch (error) {
        skipped.push({ name: entry.name ?? 'Unnamed server', reason: (error as Error).message })
      }
    }
  }
  return { servers, skipped, inputs: [...inputs.values()] }
}

function readSections(text: string, path?: string): { sections: Section[]; skipped: ParsedConfig['skipped'] } {
  try {
    return { sections: [readSection(text, path)], skipped: [] }
  } catch (error) {
    if (!FENCE.test(text)) throw error
  }
  checkMatches('code fences', text, new RegExp(FENCE, 'gm'))
  const sections: Section[] = []
  const skipped: ParsedConfig['skipped'] = []
  const blocks = text.split(FENCE).filter((_part, index) => index % 2 === 1)
  for (const [index, block] of blocks.entries()) {
    try {
      sections.push(readSection(block.slice(1)))
    } catch (error) {
      const { message } = error as Error
      // Most blocks of a README are no configs at all, and need no mention.
      const isBrokenConfig = message !== NO_SERVERS && /command|url|mcp.?servers|mcp add/i.test(block)
      if (isBrokenConfig) skipped.push({ name: `Code block ${index + 1}`, reason: message })
    }
  }
  if (sections.length > 0) return { sections, skipped }
  throw new Error(skipped[0] ? `${skipped[0].name}: ${skipped[0].reason}` : NO_SERVERS)
}

function readSection(text: string, path?: string): Section {
  const document = parseAnySyntax(text, path)
  const entries = findEntries(document)
  if (entries.length === 0) throw new Error(NO_SERVERS)
  return { entries, declared: findInputs(document) }
}

function importEntry(
  entry: FoundEntry,
  declared: Section['declared'],
  { path = '', home }: ParseContext,
): ImportedServer & { asked: ImportInput[] } {
  const host = entry.host ?? hostOfPath(path) ?? (isObject(entry.raw) ? hostOfEntry(entry.raw) : undefined)
  const folder = PROJECT_FILE.exec(path)?.[1]
  const workspace = entry.workspace ?? (folder === home ? undefined : folder)
  const asked: ImportInput[] = []
  const ask = (input: ImportInput): string => {
    asked.push(input)
    return `\${input:${input.id}}`
  }

  const { config: original, notes } = readEntry(entry.raw, { host, askForSecret: (name) => `\${input:${name}}` })
  const config = mapStrings(original, (text) =>
    convertVariables(host === 'Gemini CLI' ? braceVariables(text) : text, { home, workspace, declared, ask }),
  )
  if (stringsIn([config.env, config.headers]).some((text) => /(^| )\$[A-Z_]+$/.test(text))) {
    notes.push('A value such as $NAME is kept as text. Write ${NAME} if a variable is meant.')
  }
  if (host === 'Codex' && stringsIn([config.command, config.args]).some((text) => text.includes('${'))) {
    notes.push('Codex passes ${NAME} on as text. Here it is replaced with the variable.')
  }
  if (asked.some(({ id }) => declared.get(id)?.type === 'command')) {
    notes.push('VS Code runs a command to get one of its values. That is never run here, so the value is asked for.')
  }
  if (config.command) config.command = config.command.trim()
  if (workspace && config.command) Object.assign(config, foldersInProject(config, workspace))
  return { name: entry.name?.trim() || deriveName(config), config, notes, asked }
}

/** A project's servers start in its folder, which their relative paths rely on. */
function foldersInProject({ cwd = '.', envFile }: ServerConfig, workspace: string): ServerConfig {
  const resolve = (path: string): string => {
    if (/^([A-Za-z]:|[\\/~$])/.test(path)) return path
    const relative = path.replace(/^\.([\\/]|$)/, '')
    return relative ? [workspace, relative].join(workspace.includes('\\') ? '\\' : '/') : workspace
  }
  return { cwd: resolve(cwd), ...(envFile ? { envFile: resolve(envFile) } : {}) }
}
