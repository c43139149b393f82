import type { ServerConfig } from './server-config.ts'
import { estimateTokens, MASK } from './text.ts'
import type { SetAsideTool, ToolDefinition } from './tools.ts'

export const DEFAULT_START_SECONDS = 120
export const DEFAULT_TOOL_SECONDS = 300

/** How a config refers to a stored secret. The window sees these references, never the values. */
export const SECRET_REFERENCE = /\$\{secret:([\w-]+)\}/g

export function maskReferences(text: string): string {
  return text.replaceAll(SECRET_REFERENCE, MASK)
}

export function holdsReference(text: string): boolean {
  return maskReferences(text) !== text
}

export type ServerState = 'off' | 'held' | 'idle' | 'starting' | 'running' | 'restarting' | 'signed-out' | 'failed'

/** The user has neither switched it off nor left it unconfirmed. */
export const mayRun = (state: ServerState): boolean => state !== 'off' && state !== 'held'

export interface ToolOutline {
  name: string
  tokens: number
}

export interface ServerSummary {
  name: string
  config: ServerConfig
  state: ServerState
  error?: string
  /** The tools that are switched on, where they are known. */
  tools?: ToolOutline[]
  signedIn: boolean
  /** It has prompts or resources. */
  offers: { prompts: boolean; resources: boolean }
  /** Saving or confirming names this, so that a change on disk is never accepted unseen. */
  revision: string
}

/** What a server said of itself when it last ran. */
export interface ServerFacts {
  protocol: string
  title?: string
  instructions?: string
  tools: ToolDefinition[]
  setAside: SetAsideTool[]
  offers: ServerSummary['offers']
}

export interface JournalEntry {
  id: number
  at: number
  /** For the log, where a line came from. For the trace, its direction. */
  source: 'app' | 'stderr' | 'stdout' | 'server' | 'sent' | 'received'
  text: string
  method?: string
  durationMs?: number
}

export function toolTokens({ name, description, inputSchema }: ToolDefinition): number {
  return estimateTokens(JSON.stringify({ name, description, inputSchema }))
}

export function isToolOn(config: ServerConfig, tool: string): boolean {
  return !config.disabledTools?.includes(tool) && (config.enabledTools?.includes(tool) ?? true)
}

/** The first of `name`, `name 2`, `name 3`… that is free. */
export function freeName(name: string, taken: string[]): string {
  let candidate = name
  for (let number = 2; taken.includes(candidate); number++) candidate = `${name} ${number}`
  return candidate
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)
}

export function needsPlainHttpConsent(address: string): boolean {
  const url = URL.parse(address)
  return url?.protocol === 'http:' && !isLoopback(url)
}
