// The app's own two tools. They reach no server, so they need no approval.
import { type CallResult, textResult } from '../../shared/calls.ts'
import type { ToolUse } from '../../shared/chat-events.ts'
import { count, head } from '../../shared/text.ts'
import type { ModelTool } from '../../shared/tools.ts'
import { FRAME_CHARACTERS } from '../model/intake.ts'
import type { FileStore } from '../storage/file-store.ts'
import type { Catalog } from '../tools/catalog.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import { partsOf, toEntries } from './conversation.ts'
import type { ChatLog } from './log.ts'
import { toolsOf } from './request.ts'

export const FIND_TOOLS: ModelTool = {
  name: 'find_tools',
  description: 'Searches the tools of all connected servers, and loads the best matches so that you can call them.',
  input_schema: {
    type: 'object',
    properties: { query: { type: 'string', description: "What you want to do, in a few words, or a tool's name." } },
    required: ['query'],
  },
}

export const READ_OUTPUT: ModelTool = {
  name: 'read_output',
  description:
    'Reads more of a long output or attachment that was cut short. Give an offset to read on, or a query to find places in it.',
  input_schema: {
    type: 'object',
    properties: {
      id: { type: 'string', description: 'The id given where the output was cut.' },
      offset: { type: 'integer', minimum: 0, description: 'The character to start from.' },
      query: { type: 'string', description: 'Plain text to search for, ignoring case.' },
    },
    required: ['id'],
  },
}

const FOUND_TOOLS = 5
const AROUND_MATCH = 150
const MAX_MATCHES = 50

interface HostToolContext {
  log: ChatLog
  catalog: Catalog
  files: FileStore
  maxCharacters: number
}

async function findTools({ query }: { query: string }, { log, catalog }: HostToolContext): Promise<CallResult> {
  const found = await catalog.search(head(query, 1000), FOUND_TOOLS)
  if (found.length === 0) return textResult('ok', 'No tool matches. Try other words, or the name of a server.')
  const loaded = new Set(toolsOf(log).map(({ name }) => name))
  const fresh = found.filter(({ name }) => !loaded.has(name))
  if (fresh.length > 0) log.append({ type: 'tools-found', tools: fresh.map((tool) => tool.forModel()) })
  return { outcome: 'ok', parts: [{ type: 'tools', names: found.map(({ name }) => name) }] }
}

function searchIn(text: string, query: string, offset: number, room: number): string {
  const pattern = new RegExp(RegExp.escape(head(query, 200)), 'gi')
  const places: string[] = []
  pattern.lastIndex = offset
  for (let size = 0, match = pattern.exec(text); match; match = pattern.exec(text)) {
    const place = `At ${match.index}: ${text.slice(Math.max(0, match.index - AROUND_MATCH), pattern.lastIndex + AROUND_MATCH)}`
    if (places.length === MAX_MATCHES || (size += place.length + 2) > room) {
      return `${places.join('\n\n')}\n\n[There are more. Search on with offset ${match.index}.]`
    }
    places.push(place)
  }
  return [...places, `[${count(places.length, 'place')} found.]`].join('\n\n')
}

function readOutput(
  input: { id: string; offset?: number; query?: string },
  { log, files, maxCharacters }: HostToolContext,
): CallResult {
  const { id, offset = 0, query } = input
  const released = toEntries(log.events).flatMap(partsOf)
  if (!released.some((part) => part.type === 'file' && part.file.id === id && part.file.mimeType === 'text/plain')) {
    return textResult('error', `This chat has no output with the id ${JSON.stringify(head(id, 100))}.`)
  }
  const text = files.read(id).toString()
  const room = maxCharacters - FRAME_CHARACTERS
  if (query) return textResult('ok', searchIn(text, query, offset, room).toWellFormed())
  const page = head(text.slice(offset), room)
  const end = offset + page.length
  const next = end < text.length ? `Read on with offset ${end}.` : 'That is the end.'
  return textResult('ok', `${page.toWellFormed()}\n\n[Characters ${offset} to ${end} of ${text.length}. ${next}]`)
}

/** Gives nothing for a tool that is not the app's own. */
export function runHostTool(
  { name, input }: ToolUse,
  context: HostToolContext,
): Promise<CallResult> | CallResult | undefined {
  const tool = [FIND_TOOLS, READ_OUTPUT].find((candidate) => candidate.name === name)
  if (!tool) return undefined
  const check = checkAgainstSchema(tool.input_schema, input)
  if (check.kind === 'invalid') return textResult('error', check.problems)
  return tool === FIND_TOOLS
    ? findTools(input as { query: string }, context)
    : readOutput(input as { id: string }, context)
}
