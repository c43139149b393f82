// The conversation as the model may know it. Requests, summaries and `read_output` all start from here,
// so what is withheld here reaches the model by no way.
import { callsOf, type EventOf, type LoggedEvent, type ReplyBlock } from '../../shared/chat-events.ts'
import type { Part } from '../../shared/content.ts'
import { canonicalJson, type JsonObject } from '../../shared/json.ts'

export interface ToolResult {
  callId: string
  isError: boolean
  parts: Part[]
}

/** `id` is that of the event it began with. */
export type Entry = { id: number } & (
  | { kind: 'user'; parts: Part[] }
  | { kind: 'assistant'; blocks: ReplyBlock[] }
  | { kind: 'results'; results: ToolResult[] }
)

const text = (words: string): Part => ({ type: 'text', text: words })

function editNote(proposed: JsonObject, edited: JsonObject): Part {
  const changed = Object.entries(edited).filter(([key, value]) => canonicalJson(value) !== canonicalJson(proposed[key]))
  const removed = Object.keys(proposed).filter((key) => !Object.hasOwn(edited, key))
  const changes = [
    changed.length > 0 && `set ${JSON.stringify(Object.fromEntries(changed))}`,
    removed.length > 0 && `removed ${JSON.stringify(removed)}`,
  ]
  return text(`[The user changed the arguments of this call. They ${changes.filter(Boolean).join(' and ')}.]`)
}

export function toEntries(events: readonly LoggedEvent[]): Entry[] {
  const results = new Map<string, EventOf<'result'>>()
  const edits = new Map<string, JsonObject>()
  const released = new Set<string>()
  for (const event of events) {
    if (event.type === 'result') results.set(event.callId, event)
    if (event.type === 'decision' && event.edited) edits.set(event.callId, event.edited)
    if (event.type === 'released') released.add(event.callId)
  }

  function resultOf({ id: callId, input }: { id: string; input: JsonObject }): ToolResult {
    const result = results.get(callId)
    const edited = edits.get(callId)
    const notes = edited ? [editNote(input, edited)] : []
    if (!result || (result.held && !released.has(callId))) {
      return { callId, isError: true, parts: [...notes, text('The call was made, but the user withheld its result.')] }
    }
    // Some endpoints ignore `is_error`, so the text says it too.
    if (result.outcome === 'error') notes.push(text('The tool reported an error:'))
    return { callId, isError: result.outcome !== 'ok', parts: [...notes, ...result.parts] }
  }

  const entries: Entry[] = []
  for (const event of events) {
    const { id } = event
    if (event.type === 'user') entries.push({ id, kind: 'user', parts: [...event.attachments, text(event.text)] })
    if (event.type === 'nudge') entries.push({ id, kind: 'user', parts: [text(event.text)] })
    if (event.type !== 'reply') continue
    entries.push({ id, kind: 'assistant', blocks: event.content })
    const calls = callsOf(event)
    if (calls.length > 0) entries.push({ id, kind: 'results', results: calls.map(resultOf) })
  }
  return entries
}

export const isSummary = ({ id }: Entry): boolean => id === 0

/** What is in the model's context: the latest summary, and all that it does not stand for. */
export function currentEntries(events: readonly LoggedEvent[], summary: EventOf<'summary'> | undefined): Entry[] {
  if (!summary) return toEntries(events)
  const lead = text(`The earlier part of this conversation was summarised to save space:\n\n${summary.text}`)
  const from = summary.keepFrom ?? summary.id
  return [{ id: 0, kind: 'user', parts: [lead] }, ...toEntries(events.filter(({ id }) => id >= from))]
}

export function partsOf(entry: Entry): Part[] {
  if (entry.kind === 'results') return entry.results.flatMap(({ parts }) => parts)
  return entry.kind === 'user' ? entry.parts : []
}
