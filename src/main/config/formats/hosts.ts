import type { JsonObject } from '../../../shared/json.ts'

export type OtherHost =
  | 'Claude Desktop'
  | 'Claude Code'
  | 'VS Code'
  | 'Cursor'
  | 'Windsurf'
  | 'Zed'
  | 'Gemini CLI'
  | 'Codex'
  | 'Goose'
  | 'Cline'

const PATHS: [RegExp, OtherHost][] = [
  [/\/claude_desktop_config\.json$/, 'Claude Desktop'],
  [/\/\.(claude|mcp)\.json$/, 'Claude Code'],
  [/\/cline_mcp_settings\.json$/, 'Cline'],
  [/\/(\.vscode|user)\/(mcp|settings)\.json$/, 'VS Code'],
  [/\/\.cursor\/mcp\.json$/, 'Cursor'],
  [/\/(windsurf|devin)\/mcp_config\.json$/, 'Windsurf'],
  [/\/\.gemini\/settings\.json$/, 'Gemini CLI'],
]

export function hostOfPath(path: string): OtherHost | undefined {
  const normal = `/${path}`.replaceAll('\\', '/').toLowerCase()
  return PATHS.find(([pattern]) => pattern.test(normal))?.[1]
}

/** Tells by keys that only one host writes. */
export function hostOfEntry(entry: JsonObject): OtherHost | undefined {
  const has = (...keys: string[]): boolean => keys.some((key) => key in entry)
  if (has('autoApprove', 'alwaysAllow', 'transportType') || entry.type === 'streamableHttp') return 'Cline'
  if (has('httpUrl', 'trust', 'includeTools', 'excludeTools')) return 'Gemini CLI'
  if (has('cmd', 'envs', 'env_keys', 'uri')) return 'Goose'
  return has('headersHelper') ? 'Claude Code' : undefined
}

/** What a plain `timeout` counts, in the hosts that have one. */
export const TIMEOUT_UNITS: Partial<Record<OtherHost, 'seconds' | 'milliseconds'>> = {
  'Claude Code': 'milliseconds',
  'Gemini CLI': 'milliseconds',
  Zed: 'seconds',
  Goose: 'seconds',
  Cline: 'seconds',
}
