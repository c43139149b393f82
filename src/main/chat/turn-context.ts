import type { Activity, Delta } from '../../shared/chats.ts'
import type { Gate } from '../approval/gate.ts'
import type { SettingsService } from '../config/settings.ts'
import type { Servers } from '../mcp/servers.ts'
import type { Assembler } from '../model/assembler.ts'
import type { Models } from '../model/models.ts'
import type { Storage } from '../storage/storage.ts'
import type { ChatLog } from './log.ts'

export interface TurnServices {
  storage: Storage
  settings: SettingsService
  models: Models
  servers: Servers
  gate: Gate
  mask: (text: string) => string
  /** How many characters at the end of a text may be the start of a secret. */
  secretBegun: (text: string) => number
}

/** One run of the loop, from a message or Continue until the model is done, paused or stopped. */
export interface Turn extends TurnServices {
  log: ChatLog
  signal: AbortSignal
  /** The reply that is streaming, if one is. */
  streaming?: Assembler
  /** Images and PDFs as base64, read once in a turn. */
  files: Map<string, string | undefined>
  show(activity: Activity): void
  onDelta(this: void, delta: Delta): void
  onStreamDropped(): void
}
