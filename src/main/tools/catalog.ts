import type { ChatOptions } from '../../shared/chats.ts'
import { type JsonObject, mapStrings } from '../../shared/json.ts'
import type { ServerFacts, ToolOutline } from '../../shared/servers.ts'
import type { ModelTool, ToolDefinition } from '../../shared/tools.ts'
import { modelToolName } from './names.ts'
import { adaptSchema } from './schema.ts'

export interface CatalogTool {
  /** The name that the model uses. */
  name: string
  server: string
  definition: ToolDefinition
  forModel(): ModelTool
  /** Gives the server its own argument names back. */
  restoreKeys(input: JsonObject): JsonObject
}

/** The tools that one chat may use. */
export interface Catalog {
  servers: { name: string; instructions?: string; tools: CatalogTool[] }[]
  tokens: number
  find(name: string): CatalogTool | undefined
  search(query: string, limit: number): Promise<CatalogTool[]>
}

export interface CatalogSource {
  name: string
  facts: ServerFacts
  switchedOn: ToolOutline[]
}

/** Adapting thousands of schemas is slow, so each is adapted on first use, and once. */
const cache = new WeakMap<ToolDefinition, CatalogTool>()

function catalogTool(server: string, definition: ToolDefinition): CatalogTool {
  const name = modelToolName(server, definition.name)
  let adapted: ReturnType<typeof adaptSchema> | undefined
  const adapt = (): ReturnType<typeof adaptSchema> => (adapted ??= adaptSchema(definition.inputSchema))
  const description = definition.description ?? definition.title ?? ''
  const tool: CatalogTool = {
    name,
    server,
    definition,
    forModel: () => mapStrings({ name, description, input_schema: adapt().schema }, (text) => text.toWellFormed()),
    restoreKeys: (input) => adapt().restoreKeys(input),
  }
  cache.set(definition, tool)
  return tool
}

let index: { tools: CatalogTool[]; search: (query: string, limit: number) => CatalogTool[] } | undefined

export function buildCatalog(sources: CatalogSource[], off: ChatOptions['off'] = {}): Catalog {
  let tokens = 0
  const servers = sources.flatMap(({ name, facts, switchedOn }) => {
    const offHere = Object.hasOwn(off, name) ? off[name] : undefined
    if (offHere === true) return []
    const on = new Map(switchedOn.map((tool) => [tool.name, tool.tokens]))
    offHere?.forEach((tool) => on.delete(tool))
    on.forEach((size) => (tokens += size))
    const tools = facts.tools
      .filter((tool) => on.has(tool.name))
      .map((tool) => cache.get(tool) ?? catalogTool(name, tool))
    return [{ name, instructions: facts.instructions, tools }]
  })
  const tools = servers.flatMap((server) => server.tools)

  return {
    servers,
    tokens,
    find: (name) => tools.find((tool) => tool.name === name),
    async search(query, limit) {
      const { createToolSearch } = await import('./search.ts')
      const isCurrent = index?.tools.length === tools.length && index.tools.every((tool, at) => tool === tools[at])
      if (!index || !isCurrent) index = { tools, search: createToolSearch(tools) }
      return index.search(query, limit)
    },
  }
}
