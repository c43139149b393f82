import type { Tool } from '@modelcontextprotocol/client'
import { isObject } from '../../shared/json.ts'
import { messageOf } from '../../shared/text.ts'
import type { SetAsideTool, ToolDefinition } from '../../shared/tools.ts'
import { adaptSchema } from '../tools/schema.ts'

function uiOf({ _meta }: Tool): ToolDefinition['ui'] {
  const ui = isObject(_meta?.ui) ? _meta.ui : {}
  const uri = ui.resourceUri ?? _meta?.['ui/resourceUri']
  const resourceUri = typeof uri === 'string' && uri.startsWith('ui://') ? uri : undefined
  const visibility = Array.isArray(ui.visibility) ? ui.visibility.map(String) : undefined
  return resourceUri || visibility ? { resourceUri, visibility } : undefined
}

/** Sorts a server's tools into those that can be offered to the model, and those that cannot. */
export function sortTools(listed: Tool[]): { tools: ToolDefinition[]; setAside: SetAsideTool[] } {
  const tools = new Map<string, ToolDefinition>()
  const setAside: SetAsideTool[] = []
  for (const tool of listed) {
    const { name, title, description, inputSchema, outputSchema, annotations } = tool
    try {
      if (tools.has(name)) throw new Error('An earlier tool of this server has the same name.')
      adaptSchema(inputSchema)
      tools.set(name, { name, title, description, inputSchema, outputSchema, annotations, ui: uiOf(tool) })
    } catch (error) {
      setAside.push({ name, reason: messageOf(error) })
    }
  }
  return { tools: [...tools.values()], setAside }
}
