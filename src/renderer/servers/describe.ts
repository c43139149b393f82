import { joinCommandLine } from '../../shared/command-line.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { maskReferences, type ServerState } from '../../shared/servers.ts'
import type { Tone } from '../ui/Badge.tsx'

export const STATES: Record<ServerState, { label: string; tone: Tone }> = {
  off: { label: 'Off', tone: 'neutral' },
  held: { label: 'Held', tone: 'attention' },
  idle: { label: 'Starts on first use', tone: 'neutral' },
  starting: { label: 'Starting…', tone: 'neutral' },
  running: { label: 'Running', tone: 'accent' },
  restarting: { label: 'Reconnecting…', tone: 'attention' },
  'signed-out': { label: 'Needs a sign-in', tone: 'attention' },
  failed: { label: 'Failed', tone: 'failed' },
}

/** The whole command or address, with its secrets masked. */
export function targetOf({ url, command, args = [] }: ServerConfig): string {
  return maskReferences(url ?? (command ? joinCommandLine([command, ...args]) : ''))
}
