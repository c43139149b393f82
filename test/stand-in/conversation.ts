// Takes a request through every check, and makes a scripted reply part of its conversation.
import type Anthropic from '@anthropic-ai/sdk'
import { checkFeatures } from './check-features.ts'
import { checkMedia } from './check-media.ts'
import { checkMessages } from './check-messages.ts'
import { checkTools } from './check-tools.ts'
import { refuse } from './errors.ts'
import { findModel, type Models } from './models.ts'
import { readPrompt, tokensOf, type Prompt } from './prompt.ts'
import type { Block, StreamedReply } from './script.ts'
import { checkShape, type Body, type Part } from './shape.ts'
import { checkSignatures, sign, type Chain } from './signatures.ts'
import { allBlocks, callIds, turnsOf, type Turn } from './walk.ts'

/** All that the stand-in keeps between requests. */
export type Memory = { callsWithThinking: Set<string>; pausedTurns: Set<string>; cachedPrefixes: Set<string> }

export type Accepted = { body: Body; model: Anthropic.ModelInfo; turns: Turn[]; prompt: Prompt; chain: Chain }

export type SignedBlock = Exclude<Block, { type: 'thinking' }> | Anthropic.ThinkingBlock
export type Answer = { model: string; content: SignedBlock[]; usage: Anthropic.Usage }

export function accept(json: unknown, models: Models, memory: Memory): Accepted {
  const body = checkShape(json)
  const model = findModel(models, body.model)
  const turns = turnsOf(body)
  const blocks = allBlocks(body, turns)
  checkFeatures(body, blocks, model)
  checkTools(body.tools, blocks)
  checkMessages(body, turns)
  checkMedia(blocks, model)

  const prompt = readPrompt(body, turns)
  if (prompt.tokens > (model.max_input_tokens ?? Infinity)) {
    refuse(`prompt is too long: ${prompt.tokens} tokens > ${model.max_input_tokens} maximum`)
  }
  if (turns.at(-1)?.role === 'assistant' && !memory.pausedTurns.has(pauseKey(turns, prompt, []))) {
    refuse('This model does not support assistant message prefill. The conversation must end with a user message.')
  }
  if (model.capabilities) checkOpenCalls(turns, memory)
  try {
    return { body, model, turns, prompt, chain: checkSignatures(turns, prompt.contexts) }
  } catch (error) {
    allowRecovery(turns, memory)
    throw error
  }
}

/** The way out of a refused signature is to leave thinking out, even that of open calls. */
export function allowRecovery(turns: Turn[], memory: Memory): void {
  for (const id of turns.flatMap(callIds)) memory.callsWithThinking.delete(id)
}

/** Calls stay open while only their results follow. Anything more from the user begins a new turn. */
function checkOpenCalls(turns: Turn[], memory: Memory): void {
  const caller = turns.at(-2)
  if (!caller || turns.at(-1)!.blocks.some(({ block }) => block.type !== 'tool_result')) return
  if (caller.blocks.some(({ block }) => block.type === 'thinking')) return
  if (callIds(caller).some((id) => memory.callsWithThinking.has(id))) {
    refuse(
      `${caller.path}.content.0: \`thinking\` blocks in the latest assistant message cannot be modified or removed.`,
    )
  }
}

/** The context of the assistant turn that comes next, or of the paused one that goes on. */
function turnContext(turns: Turn[], prompt: Prompt): string {
  return prompt.contexts.at(turns.at(-1)?.role === 'assistant' ? -2 : -1)!
}

function pauseKey(turns: Turn[], prompt: Prompt, added: Block[]): string {
  const last = turns.at(-1)!
  const earlier = last.role === 'assistant' ? last.blocks.map(({ block }) => block) : []
  const words = [...earlier, ...added].map((block: Part | Block) => (block.type === 'text' ? block.text : ''))
  return turnContext(turns, prompt) + words.join('').toWellFormed()
}

export function answer(accepted: Accepted, reply: StreamedReply, memory: Memory): Answer {
  const { body, model, turns, prompt, chain } = accepted
  const showsThinking =
    !model.capabilities || (body.thinking && 'display' in body.thinking && body.thinking.display === 'summarized')
  const content = reply.content.map((block): SignedBlock => {
    if (block.type !== 'thinking') return block
    const thinking = showsThinking ? block.thinking : ''
    return { type: 'thinking', thinking, signature: sign(turnContext(turns, prompt), chain, thinking) }
  })

  const hasThinking = content.some((block) => block.type === 'thinking')
  for (const block of content) if (block.type === 'tool_use' && hasThinking) memory.callsWithThinking.add(block.id)
  if (reply.stopReason === 'pause_turn') memory.pausedTurns.add(pauseKey(turns, prompt, content))
  return { model: model.id, content, usage: { ...countUsage(accepted, reply, memory), ...reply.usage } }
}

export function streamedText(block: Block): string {
  if (block.type === 'tool_use') return block.json
  return block.type === 'text' ? block.text : block.thinking
}

function countUsage({ body, prompt }: Accepted, reply: StreamedReply, { cachedPrefixes }: Memory): Anthropic.Usage {
  let read = 0
  let written = 0
  if (body.cache_control) {
    read = prompt.prefixes.findLast(({ key }) => cachedPrefixes.has(key))?.tokens ?? 0
    written = prompt.tokens - read
    cachedPrefixes.add(prompt.prefixes.at(-1)!.key)
  }
  const forAnHour = body.cache_control?.ttl === '1h' ? written : 0
  return {
    input_tokens: prompt.tokens - read - written,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    cache_creation: { ephemeral_5m_input_tokens: written - forAnHour, ephemeral_1h_input_tokens: forAnHour },
    output_tokens: tokensOf(reply.content.reduce((sum, block) => sum + streamedText(block).length, 0)),
    output_tokens_details: null,
    inference_geo: null,
    server_tool_use: null,
    service_tier: 'standard',
    speed: null,
  }
}
