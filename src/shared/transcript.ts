// The fold from a chat's events to the rows that the window draws and an export writes.
import type { CallResult, Decision } from './calls.ts'
import { type LoggedEvent, type Notice, type ReplyBlock, textOf } from './chat-events.ts'
import type { Part } from './content.ts'
import type { JsonObject } from './json.ts'
import { addUsage, NO_USAGE, type Usage } from './models.ts'

export interface CallRow {
  kind: 'call'
  callId: string
  /** The name that the model used, until the gate has resolved it. */
  tool: string
  server?: string
  args: JsonObject
  edited?: JsonObject
  decision?: Decision
  result?: CallResult
  withheld?: boolean
}

type RowContent =
  | { kind: 'user'; text: string; attachments: Part[] }
  | { kind: 'text' | 'thinking' | 'summary'; text: string }
  /** Closes a reply. `usage` is that of all its steps, and `text` all its words. */
  | { kind: 'footer'; usage: Usage; text: string }
  | ({ kind: 'notice' } & Notice)
  | CallRow

export type Row = RowContent & { key: string; eventId: number }

/** Known before the reply is logged, so that a streaming block keeps its place on the page once it is. */
export function blockKey(parent: number | null, index: number): string {
  return `${parent}:${index}`
}

function blockContent(block: ReplyBlock): RowContent | undefined {
  switch (block.type) {
    case 'text':
      return { kind: 'text', text: block.text }
    case 'thinking':
      return block.thinking ? { kind: 'thinking', text: block.thinking } : undefined
    case 'redacted_thinking':
      return undefined
    case 'tool_use':
      return { kind: 'call', callId: block.id, tool: block.name, args: block.input }
  }
}

/** Removes the footer of the turn's earlier steps, which the next step's footer takes over. */
function takeFooter(rows: Row[]): { usage: Usage; text: string } {
  const index = rows.findLastIndex((row) => row.kind === 'footer' || row.kind === 'user')
  const row = rows[index]
  if (row?.kind !== 'footer') return { usage: NO_USAGE, text: '' }
  rows.splice(index, 1)
  return row
}

function apply(rows: Row[], event: LoggedEvent): void {
  const add = (content: RowContent, key = String(event.id)): void =>
    void rows.push({ ...content, key, eventId: event.id })
  const updateCall = (callId: string, change: Partial<CallRow>): void => {
    const index = rows.findLastIndex((row) => row.kind === 'call' && row.callId === callId)
    const row = rows[index]
    if (row?.kind === 'call') rows[index] = { ...row, ...change }
  }

  switch (event.type) {
    case 'user':
      return add({ kind: 'user', text: event.text, attachments: event.attachments })
    case 'reply': {
      const earlier = takeFooter(rows)
      for (const [index, block] of event.content.entries()) {
        const content = blockContent(block)
        if (content) add(content, blockKey(event.parent, index))
      }
      const text = [earlier.text, textOf(event)].filter(Boolean).join('\n\n')
      return add({ kind: 'footer', usage: addUsage(earlier.usage, event.usage), text })
    }
    case 'asked':
      return updateCall(event.callId, { server: event.server, tool: event.tool })
    case 'decision': {
      const { server, tool, decision, edited } = event
      return updateCall(event.callId, { server, tool, decision, edited })
    }
    case 'result':
      return updateCall(event.callId, { result: event, withheld: event.held })
    case 'released':
      return updateCall(event.callId, { withheld: false })
    case 'summary':
      return add({ kind: 'summary', text: event.text })
    case 'notice':
      return add({ ...event, kind: 'notice' })
    case 'nudge':
    case 'prefix':
    case 'tools-found':
    case 'mend':
      return
  }
}

/** Rows that the events do not touch keep their identity, so the window need not draw them again. */
export function foldEvents(rows: Row[], events: LoggedEvent[]): Row[] {
  const next = [...rows]
  for (const event of events) apply(next, event)
  return next
}
