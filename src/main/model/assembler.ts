// Collects the events of a stream into a reply. The SDK's own collector repairs cut-off tool input without a word.
import { randomUUID } from 'node:crypto'
import type {
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages'
import type { Reply, ReplyBlock } from '../../shared/chat-events.ts'
import type { Delta } from '../../shared/chats.ts'
import { isDeeperThan, isObject, type JsonObject, mapStrings } from '../../shared/json.ts'
import { messageOf } from '../../shared/text.ts'
import { withCost } from './prices.ts'

export interface Assembler {
  take(event: RawMessageStreamEvent): void
  /** All that has come so far, for a window that opens the chat now. */
  deltas(): Delta[]
  /** The reply so far. It holds calls only if the model stopped in order to make them. */
  reply(isTaken?: (callId: string) => boolean): Reply
}

const MAX_INPUT_DEPTH = 100

function refuseRounded(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? ''
  if (/^-?\d+$/.test(source) && String(value) !== source && !Number.isSafeInteger(value)) {
    throw new Error(
      `The number ${source} is too large to be passed on exactly. Send it as a string if the tool takes one.`,
    )
  }
  return value
}

function parseInput(json: string): JsonObject {
  const input: unknown = JSON.parse(json, /\d{16}/.test(json) ? refuseRounded : undefined)
  if (!isObject(input)) throw new Error('It is not a JSON object.')
  if (isDeeperThan(input, MAX_INPUT_DEPTH)) throw new Error(`It is nested deeper than ${MAX_INPUT_DEPTH} levels.`)
  return input
}

function toDelta(block: ReplyBlock, index: number): Delta[] {
  if (block.type === 'text') return [{ index, kind: 'text', text: block.text }]
  if (block.type === 'thinking') return [{ index, kind: 'thinking', text: block.thinking }]
  return block.type === 'tool_use' ? [{ index, kind: 'call', text: block.name }] : []
}

export function createAssembler(model: string, onDelta: (delta: Delta) => void = () => {}): Assembler {
  const blocks = new Map<number, ReplyBlock>()
  const inputs = new Map<number, string>()
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  let stopReason: string | undefined
  let stopDetails: string | undefined
  let isComplete = false

  function count(usage: Partial<MessageDeltaUsage> | undefined): void {
    tokens.input = usage?.input_tokens ?? tokens.input
    tokens.output = usage?.output_tokens ?? tokens.output
    tokens.cacheRead = usage?.cache_read_input_tokens ?? tokens.cacheRead
    tokens.cacheWrite = usage?.cache_creation_input_tokens ?? tokens.cacheWrite
  }

  function extend(index: number, delta: RawContentBlockDelta): void {
    const block = blocks.get(index)
    if (delta.type === 'input_json_delta') inputs.set(index, (inputs.get(index) ?? '') + delta.partial_json)
    if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature += delta.signature
    if (delta.type === 'text_delta' && block?.type === 'text') {
      block.text += delta.text
      onDelta({ index, kind: 'text', text: delta.text })
    }
    if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
      block.thinking += delta.thinking
      onDelta({ index, kind: 'thinking', text: delta.thinking })
    }
  }

  function take(event: RawMessageStreamEvent): void {
    switch (event.type) {
      case 'message_start':
        return count(event.message.usage)
      case 'content_block_start': {
        const start = event.content_block
        if (start.type === 'text') blocks.set(event.index, { type: 'text', text: start.text ?? '' })
        if (start.type === 'thinking') {
          blocks.set(event.index, {
            type: 'thinking',
            thinking: start.thinking ?? '',
            signature: start.signature ?? '',
          })
        }
        if (start.type === 'redacted_thinking') blocks.set(event.index, { type: start.type, data: start.data })
        if (start.type === 'tool_use') {
          const input = isObject(start.input) ? start.input : {}
          blocks.set(event.index, { type: start.type, id: start.id ?? '', name: start.name || 'unnamed', input })
        }
        const block = blocks.get(event.index)
        return block && toDelta(block, event.index).forEach(onDelta)
      }
      case 'content_block_delta':
        return extend(event.index, event.delta)
      case 'message_delta': {
        stopReason = event.delta.stop_reason ?? stopReason
        const details = event.delta.stop_details
        stopDetails = details
          ? [details.explanation, details.category && `(${details.category})`].filter(Boolean).join(' ')
          : undefined
        return count(event.usage)
      }
      case 'message_stop':
        return void (isComplete = true)
      case 'content_block_stop':
        return
    }
  }

  function reply(isTaken: (callId: string) => boolean = () => false): Reply {
    const reason = isComplete ? (stopReason ?? 'end_turn') : 'interrupted'
    const malformed: Record<string, string> = {}
    const ids = new Set<string>()
    const content = [...blocks].flatMap(([index, block]): ReplyBlock[] => {
      if (block.type !== 'tool_use') return reason === 'refusal' ? [] : [block]
      if (reason !== 'tool_use') return []
      // Some endpoints number their calls anew in every reply.
      const isUsable = /^[\w-]+$/.test(block.id) && !ids.has(block.id) && !isTaken(block.id)
      const id = isUsable ? block.id : `call_${randomUUID()}`
      ids.add(id)
      const json = inputs.get(index)
      try {
        return [{ ...block, id, input: json?.trim() ? parseInput(json) : block.input }]
      } catch (error) {
        malformed[id] = `Its input could not be read. ${messageOf(error)}`
        return [{ ...block, id, input: {} }]
      }
    })
    const droppedCall = reason !== 'tool_use' && [...blocks.values()].some((block) => block.type === 'tool_use')
    const whole = { content, stopReason: reason, stopDetails, droppedCall, malformed, usage: withCost(model, tokens) }
    return mapStrings(whole, (text) => text.toWellFormed())
  }

  return { take, deltas: () => [...blocks].flatMap(([index, block]) => toDelta(block, index)), reply }
}
