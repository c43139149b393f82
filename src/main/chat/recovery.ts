// Picks up after a turn that the app did not live to finish. Quitting, a crash and a full disk all end here.
import { isAllowed, textResult } from '../../shared/calls.ts'
import { callsOf, type Notice, type ToolUse } from '../../shared/chat-events.ts'
import { OUTCOME_UNKNOWN } from '../mcp/link.ts'
import type { Storage } from '../storage/storage.ts'
import { type ChatLog, lastOf } from './log.ts'
import { runLoop } from './loop.ts'
import { waitForServers } from './prepare.ts'
import { runCalls } from './step.ts'
import type { Turn } from './turn-context.ts'

const INTERRUPTED: Notice = { tone: 'attention', text: 'Gatehouse was closed during this turn.', canContinue: true }

/** The last reply's calls that have no result, each with the last thing that was logged about it. */
function openCalls({ events }: ChatLog): { call: ToolUse; started: boolean; asked: boolean }[] {
  const reply = lastOf(events, 'reply')
  const since = events.filter(({ id }) => id > (reply?.id ?? 0))
  return (reply ? callsOf(reply) : []).flatMap((call) => {
    const own = since.filter((event) => 'callId' in event && event.callId === call.id)
    if (own.some(({ type }) => type === 'result')) return []
    const decision = lastOf(own, 'decision')?.decision
    return [{ call, started: decision !== undefined && isAllowed(decision), asked: own.at(-1)?.type === 'asked' }]
  })
}

/** Gives every open call a result, except those that are to be asked again. */
export function settle(log: ChatLog, storage: Storage, except: ToolUse[] = []): void {
  const partial = storage.events.partialReply(log.chatId)
  if (partial) log.append({ type: 'reply', ...partial }, () => storage.events.setPartialReply(log.chatId, undefined))
  for (const { call, started } of openCalls(log)) {
    if (except.includes(call)) continue
    const result = started
      ? textResult('unknown', `Gatehouse was interrupted while this call ran. ${OUTCOME_UNKNOWN}`)
      : textResult('not-run', 'Gatehouse was interrupted before this call, and it was not run.')
    log.append({ type: 'result', callId: call.id, ...result })
  }
}

/** Puts the calls that were waiting to the user again. Nothing runs, and the model is not asked, until they answer. */
export async function recover(turn: Turn): Promise<Notice | undefined> {
  const { log, storage } = turn
  const waiting = openCalls(log).flatMap(({ call, asked }) => (asked ? [call] : []))
  settle(log, storage, waiting)
  const reply = lastOf(log.events, 'reply')
  if (!reply || waiting.length === 0) return INTERRUPTED

  const from = log.events.length
  await waitForServers(turn)
  await runCalls(turn, reply, waiting, 'This call was waiting when Gatehouse closed.')
  const wasAnswered = log.events
    .slice(from)
    .some((event) => event.type === 'decision' && ['allowed', 'rejected'].includes(event.decision.kind))
  turn.signal.throwIfAborted()
  return wasAnswered ? runLoop(turn) : INTERRUPTED
}
