import { callsOf, type Notice, type Reply, type ReplyBlock } from '../../shared/chat-events.ts'
import { count } from '../../shared/text.ts'
import { getReply } from './reply.ts'
import { isNotBlank, prefixOf } from './request.ts'
import { runCalls } from './step.ts'
import type { Turn } from './turn-context.ts'

/** What the user is told of a reply that ends the turn, if anything. */
function closingNotice(reply: Reply): Notice | undefined {
  const dropped = reply.droppedCall ? ' Its tool call was not run.' : ''
  switch (reply.stopReason) {
    case 'end_turn':
    case 'stop_sequence':
    case 'tool_use':
      if (dropped)
        return { tone: 'attention', text: `The reply ended without asking for its call.${dropped}`, canContinue: true }
      return reply.content.length === 0 ? { tone: 'info', text: 'Claude had nothing to add.' } : undefined
    case 'max_tokens':
      return {
        tone: 'attention',
        text: `The reply was cut off at the model's output limit.${dropped}`,
        canContinue: true,
      }
    case 'model_context_window_exceeded':
      return {
        tone: 'attention',
        text: `The reply was cut off because the context is full.${dropped}`,
        canContinue: true,
      }
    case 'refusal':
      return { tone: 'attention', text: `Claude declined to answer. ${reply.stopDetails ?? ''}`.trim() }
    default:
      return { tone: 'attention', text: `The model stopped with "${reply.stopReason}".${dropped}`, canContinue: true }
  }
}

/** A request may end with the model's own words only if they are a paused reply, unchanged. */
function goesBackWhole({ content, droppedCall }: Reply, { log }: Turn): boolean {
  const { plain } = prefixOf(log).model
  const isKept = (block: ReplyBlock): boolean => (block.type === 'text' ? isNotBlank(block) : !plain)
  return !droppedCall && content.at(-1)?.type === 'text' && content.every(isKept)
}

/** Asks the model and runs its calls, until it is done or has had its share of steps. */
export async function runLoop(turn: Turn): Promise<Notice | undefined> {
  const { stepCap } = turn.settings.view()
  for (let step = 0; step < stepCap; step++) {
    turn.signal.throwIfAborted()
    const reply = await getReply(turn)
    const calls = callsOf(reply)
    if (calls.length > 0) await runCalls(turn, reply, calls)
    else if (reply.stopReason !== 'pause_turn') return closingNotice(reply)
    else if (!goesBackWhole(reply, turn)) turn.log.append({ type: 'nudge', text: 'Continue.' })
  }
  turn.signal.throwIfAborted()
  return { tone: 'info', text: `Paused after ${count(stepCap, 'model call')} for this message.`, canContinue: true }
}
