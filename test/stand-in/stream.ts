import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { streamedText, type Answer, type SignedBlock } from './conversation.ts'
import { newId, type StreamedReply } from './script.ts'

/** Milliseconds since the epoch, comparable between processes. A moment that has not come is 0. */
export type Timing = {
  /** The request's headers arrived. */
  startedAt: number
  /** Its body was read, and not yet checked. */
  receivedAt: number
  lastDeltaAt: number
  /** The reply ended, or the client hung up. */
  endedAt: number
  /** The size of the request's body. */
  bytes: number
}

type Event = { type: string; [field: string]: unknown }

export function now(): number {
  return performance.timeOrigin + performance.now()
}

export async function stream(
  response: ServerResponse,
  reply: StreamedReply,
  answer: Answer,
  timing: Timing,
): Promise<void> {
  const { deltaSize = 20, deltaMs = 0 } = reply
  const closed = new Promise((resolve) => response.once('close', resolve))
  const send = (event: Event): boolean => response.write(frame(event))
  let { interrupt } = reply
  let deltas = 0
  let due = now()

  /** Carries out the interruption, once, and says whether the stream goes on. */
  async function survivesInterruption(): Promise<boolean> {
    const how = interrupt?.how
    interrupt = undefined
    if (how === 'close') response.end()
    else if (how === 'error')
      response.end(frame({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }))
    // Only once the deltas so far have left, or they would be lost with the socket.
    else if (how === 'destroy') response.write(':\n\n', () => response.destroy())
    else await Promise.race([Promise.allSettled([how]), closed])
    due = now()
    return typeof how !== 'string' && !response.destroyed
  }

  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-cache' })
  send(messageStart(answer))
  send({ type: 'ping' })
  if (interrupt?.afterDeltas === 0 && !(await survivesInterruption())) return

  for (const [index, block] of answer.content.entries()) {
    const sendDelta = (delta: Event): boolean => send({ type: 'content_block_delta', index, delta })
    send({ type: 'content_block_start', index, content_block: emptyBlock(block) })
    if (block.type === 'tool_use') sendDelta(deltaOf(block, ''))
    for (const piece of pieces(streamedText(block), deltaSize)) {
      // Timers can fire a little early.
      while (due > now() && !response.destroyed) await sleep(Math.max(0, Math.min(due - now(), 100)))
      if (response.destroyed) return
      const hasRoom = sendDelta(deltaOf(block, piece))
      timing.lastDeltaAt = now()
      due += deltaMs
      deltas += 1
      if (!hasRoom) await drained(response)
      if (interrupt?.afterDeltas === deltas && !(await survivesInterruption())) return
    }
    if (block.type === 'thinking') sendDelta({ type: 'signature_delta', signature: block.signature })
    send({ type: 'content_block_stop', index })
  }
  if (interrupt && !(await survivesInterruption())) return
  send(messageDelta(reply, answer))
  response.end(frame({ type: 'message_stop' }))
}

function frame(event: Event): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`
}

function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      response.off('drain', done).off('close', done)
      resolve()
    }
    response.on('drain', done).on('close', done)
  })
}

/** Never cuts a surrogate pair in two. */
function* pieces(text: string, size: number): Generator<string> {
  for (let start = 0; start < text.length;) {
    const end = start + size + ((text.codePointAt(start + size - 1) ?? 0) > 0xffff ? 1 : 0)
    yield text.slice(start, end)
    start = end
  }
}

function emptyBlock(block: SignedBlock): Event {
  if (block.type === 'text') return { type: 'text', text: '', citations: null }
  if (block.type === 'thinking') return { type: 'thinking', thinking: '', signature: '' }
  return { type: 'tool_use', id: block.id, name: block.name, input: {}, caller: { type: 'direct' } }
}

function deltaOf(block: SignedBlock, piece: string): Event {
  if (block.type === 'text') return { type: 'text_delta', text: piece }
  if (block.type === 'thinking') return { type: 'thinking_delta', thinking: piece }
  return { type: 'input_json_delta', partial_json: piece }
}

function messageStart({ model, usage }: Answer): Event {
  const unknownYet = { stop_reason: null, stop_details: null, stop_sequence: null, container: null, diagnostics: null }
  const message = { type: 'message', id: newId('msg'), role: 'assistant', model, content: [], ...unknownYet }
  return { type: 'message_start', message: { ...message, usage: { ...usage, output_tokens: 1 } } }
}

function messageDelta({ content, stopReason, stopDetails }: StreamedReply, answer: Answer): Event {
  const { cache_creation, inference_geo, service_tier, speed, ...usage } = answer.usage
  const stop_reason = stopReason ?? (content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn')
  const delta = { stop_reason, stop_details: stopDetails ?? null, stop_sequence: null, container: null }
  return { type: 'message_delta', delta, usage }
}
