import type { JsonObject } from './json.ts'

/** A tool as its server describes it. Every word of it is the server's claim. */
export interface ToolDefinition {
  name: string
  title?: string
  description?: string
  inputSchema: JsonObject
  outputSchema?: JsonObject
  annotations?: JsonObject
  /** The tool's MCP App, and who may call the tool. */
  ui?: { resourceUri?: string; visibility?: string[] }
}

/** A tool as the Messages API takes it. */
export interface ModelTool {
  name: string
  description: string
  input_schema: JsonObject & { type: 'object' }
}

/** A tool that cannot be used, and why. */
export interface SetAsideTool {
  name: string
  reason: string
}

export function isVisibleTo(tool: ToolDefinition, caller: 'model' | 'app'): boolean {
  return tool.ui?.visibility?.includes(caller) ?? true
}
