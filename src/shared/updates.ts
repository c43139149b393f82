import type { Progress } from './calls.ts'
import type { LoggedEvent } from './chat-events.ts'
import type { ChatDetail, Delta, History } from './chats.ts'
import type { Command } from './commands.ts'
import type { Draft } from './content.ts'
import type { Pending } from './pending.ts'

/** Things that a page asks for again when told that they changed. */
export type Topic = 'settings' | 'chats' | 'servers' | 'journal' | 'offers' | 'rules' | 'record'

/** What the main process tells the window, in order. Chat updates are about the open chat. */
export type Update =
  /** `isSettled` says that no more changes are on their way, so there are none to wait for. */
  | { type: 'changed'; topic: Topic; isSettled?: boolean }
  | { type: 'opened'; chat: ChatDetail; draft: Draft; history: History; streaming: Delta[]; focus?: number }
  | { type: 'chat'; chat: ChatDetail }
  | { type: 'event'; event: LoggedEvent }
  | { type: 'delta'; delta: Delta }
  | { type: 'stream-dropped' }
  /** A queued message that was not sent goes back into the message box. */
  | { type: 'unqueued'; draft: Draft }
  | { type: 'progress'; chatId?: string; callId: string; progress: Progress }
  | { type: 'pending'; pending: Pending }
  | { type: 'answered'; id: string }
  | { type: 'problem'; text: string }
  | { type: 'bundle-opened'; path: string }
  | { type: 'command'; command: Command }

export type Publish = (update: Update) => void
