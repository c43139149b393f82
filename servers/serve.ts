import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'

export const READS = { readOnlyHint: true, openWorldHint: false }
export const OVERWRITES = { readOnlyHint: false, destructiveHint: true, openWorldHint: false }

export function answer(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] }
}

export function requiredArgument(usage: string): string {
  const argument = process.argv[2]
  if (argument) return argument
  console.error(usage)
  process.exit(2)
}

export async function serve(name: string, define: (server: McpServer) => void): Promise<void> {
  const server = new McpServer({ name: `gatehouse-${name}`, version: '1.0.0' })
  define(server)
  await server.connect(new StdioServerTransport())
}
