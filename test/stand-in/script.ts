// What tests write their scripts with, and read requests with.
import { randomBytes } from 'node:crypto'
import type Anthropic from '@anthropic-ai/sdk'

export type Request = Anthropic.MessageCreateParamsStreaming

export type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'tool_use'; id: string; name: string; json: string }

export type StreamedReply = {
  content: Block[]
  /** By default `tool_use` if there are calls, else `end_turn`. */
  stopReason?: string
  stopDetails?: object | null
  usage?: Partial<Anthropic.Usage>
  /** Characters in each delta, 20 by default. */
  deltaSize?: number
  /** Time between deltas, kept against the clock so that delays do not add up. */
  deltaMs?: number
  /**
   * End cleanly with no `message_stop`, destroy the socket, send an `overloaded_error` event, or hold the stream until
   * a promise settles. A count beyond the last delta interrupts just before the stop reason.
   */
  interrupt?: { afterDeltas: number; how: 'close' | 'destroy' | 'error' | Promise<unknown> }
}

export type ErrorReply = {
  status: number
  type: string
  message: string
  headers?: Record<string, string>
  /** Merged into the body's `error`. */
  body?: object
}

export type Reply = StreamedReply | ErrorReply

export function newId(prefix: string): string {
  return `${prefix}_01${randomBytes(11).toString('hex')}`
}

export function text(text: string): Block {
  return { type: 'text', text }
}

/** A model with capabilities sends the words only if the request has `thinking.display: 'summarized'`. */
export function thinking(thinking: string): Block {
  return { type: 'thinking', thinking }
}

export function call(name: string, input: unknown = {}): Extract<Block, { type: 'tool_use' }> {
  const json = JSON.stringify(input)
  // The API streams no JSON at all for a call without arguments.
  return rawCall(name, json === '{}' ? '' : json)
}

/** A call whose input is streamed exactly as given, however cut off or malformed. */
export function rawCall(name: string, partialJson: string, id = newId('toolu')): Extract<Block, { type: 'tool_use' }> {
  return { type: 'tool_use', id, name, json: partialJson }
}

export function reply(...blocks: (Block | string)[]): StreamedReply {
  return { content: blocks.map((block) => (typeof block === 'string' ? text(block) : block)) }
}

type Content = Anthropic.MessageParam['content'] | Anthropic.ToolResultBlockParam['content']

function textOf(content: Content = ''): string {
  if (typeof content === 'string') return content
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}

function lastUserContent(request: Request): Anthropic.MessageParam['content'] {
  return request.messages.findLast((message) => message.role === 'user')?.content ?? []
}

/** The results in the last user message, each with its text parts joined by line breaks. */
export function toolResults(request: Request): (Anthropic.ToolResultBlockParam & { text: string })[] {
  const content = lastUserContent(request)
  if (typeof content === 'string') return []
  return content.flatMap((block) => (block.type === 'tool_result' ? [{ ...block, text: textOf(block.content) }] : []))
}

/** The text of the last user message: empty if it holds only results. */
export function lastUserText(request: Request): string {
  return textOf(lastUserContent(request))
}
