import type { LoggedEvent, ReplyBlock } from '../../shared/chat-events.ts'
import { type Part, partAsText } from '../../shared/content.ts'
import { inputTokens } from '../../shared/models.ts'
import { estimateTokens } from '../../shared/text.ts'
import { currentEntries, type Entry, partsOf } from './conversation.ts'
import { prefixOf, toolsOf } from './request.ts'

const TOKENS_PER_FILE = 2000
/** The share of the context, less the room for a reply, at which older turns are summarised. */
const FULL = 0.85
/** Near the API's limits for one request: 100 images on some models, and 128 MB as base64. */
const MAX_FILES = 80
const MAX_FILE_BYTES = 80_000_000

const partTokens = (part: Part): number =>
  part.type === 'image' || part.type === 'pdf' ? TOKENS_PER_FILE : estimateTokens(partAsText(part))
const blockTokens = (block: ReplyBlock): number =>
  estimateTokens(block.type === 'text' ? block.text : JSON.stringify(block))
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

export function tokensIn(entries: Entry[]): number {
  return sum(
    entries.flatMap((entry) =>
      entry.kind === 'assistant' ? entry.blocks.map(blockTokens) : partsOf(entry).map(partTokens),
    ),
  )
}

/** The API's own count at the last reply, and an estimate for what came after. */
function contextUsed(events: readonly LoggedEvent[], entries: Entry[]): number {
  const last = events.findLast(
    (event) => event.type === 'summary' || (event.type === 'reply' && inputTokens(event.usage) > 0),
  )
  if (last?.type !== 'reply') {
    return estimateTokens(prefixOf(events).system + JSON.stringify(toolsOf(events))) + tokensIn(entries)
  }
  const since = entries.filter(({ id, kind }) => id > last.id || (id === last.id && kind === 'results'))
  return inputTokens(last.usage) + last.usage.output + tokensIn(since)
}

export function isNearlyFull(events: readonly LoggedEvent[]): boolean {
  const { contextTokens, outputTokens } = prefixOf(events).model
  const entries = currentEntries(events)
  const sizes = entries
    .flatMap(partsOf)
    .flatMap((part) => (part.type === 'image' || part.type === 'pdf' ? [part.file.size] : []))
  return (
    contextUsed(events, entries) > (contextTokens - outputTokens) * FULL ||
    sizes.length > MAX_FILES ||
    sum(sizes) > MAX_FILE_BYTES
  )
}

export function contextInUse(events: readonly LoggedEvent[]): number {
  return contextUsed(events, currentEntries(events))
}
