import type { ReplyBlock } from '../../shared/chat-events.ts'
import { type Part, partAsText } from '../../shared/content.ts'
import { inputTokens, type ModelProfile } from '../../shared/models.ts'
import { estimateTokens } from '../../shared/text.ts'
import { type Entry, isSummary, partsOf } from './conversation.ts'
import type { ChatLog } from './log.ts'
import { prefixOf, toolsOf } from './request.ts'

const TOKENS_PER_FILE = 2000
/** The share of the context, less the room for a reply, at which older turns are summarised. */
const FULL = 0.85
/** The share of the context that a summary must free to be worth its cost. */
const WORTH_FREEING = 0.1
/** Near the API's limits for one request: 100 images on some models, and 128 MB as base64. */
const MAX_FILES = 80
const MAX_FILE_BYTES = 80_000_000

const partTokens = (part: Part): number =>
  part.type === 'image' || part.type === 'pdf' ? TOKENS_PER_FILE : estimateTokens(partAsText(part))
const blockTokens = (block: ReplyBlock): number =>
  estimateTokens(block.type === 'text' ? block.text : JSON.stringify(block))
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

function tokensIn(entries: readonly Entry[]): number {
  return sum(
    entries.flatMap((entry) =>
      entry.kind === 'assistant' ? entry.blocks.map(blockTokens) : partsOf(entry).map(partTokens),
    ),
  )
}

/** How much of what one request may carry their images and PDFs take up. */
function shareOfFiles(entries: readonly Entry[]): number {
  const sizes: number[] = []
  for (const entry of entries) {
    for (const part of partsOf(entry)) if (part.type === 'image' || part.type === 'pdf') sizes.push(part.file.size)
  }
  return Math.max(sizes.length / MAX_FILES, sum(sizes) / MAX_FILE_BYTES)
}

/** How much of a request the entries take up, by whichever limit is nearest. */
export function shareOf(entries: readonly Entry[], model: ModelProfile): number {
  return Math.max(tokensIn(entries) / model.contextTokens, shareOfFiles(entries))
}

/** The API's own count at the last reply, and an estimate for what came after. */
export function contextInUse(log: ChatLog): number {
  const entries = log.entries()
  const last = log.events.findLast(
    (event) => event.type === 'summary' || (event.type === 'reply' && inputTokens(event.usage) > 0),
  )
  if (last?.type !== 'reply') {
    return estimateTokens(prefixOf(log).system + JSON.stringify(toolsOf(log))) + tokensIn(entries)
  }
  const since = entries.filter(({ id, kind }) => id > last.id || (id === last.id && kind === 'results'))
  return inputTokens(last.usage) + last.usage.output + tokensIn(since)
}

/** The context is nearly full, and with more than what a summary would have to leave in it. */
export function needsSummary(log: ChatLog): boolean {
  const { model, system, tools } = prefixOf(log)
  const entries = log.entries()
  if (shareOfFiles(entries) > 1) return true
  const used = contextInUse(log)
  if (used <= (model.contextTokens - model.outputTokens) * FULL) return false
  const staying = entries.filter((entry) => isSummary(entry) || (entry.kind === 'user' && entry === entries.at(-1)))
  return used - estimateTokens(system + JSON.stringify(tools)) - tokensIn(staying) > model.contextTokens * WORTH_FREEING
}

/** The model itself ran out of context, whatever size was assumed for it. */
export function hasRunOut({ events }: ChatLog): boolean {
  const last = events.findLast(({ type }) => type === 'reply' || type === 'summary')
  return last?.type === 'reply' && last.stopReason === 'model_context_window_exceeded'
}
