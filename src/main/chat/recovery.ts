// Picks up after a turn that the app did not live to finish. Quitting, a crash and a full disk all end here.
import { isAllowed, textResult } from '../../shared/calls.ts'
import { callsOf, type EventOf, type Notice, type ToolUse } from '../../shared/chat-events.ts'
import { mapStrings } from '../../shared/json.ts'
import { OUTCOME_UNKNOWN } from '../mcp/link.ts'
import type { ChatLog } from './log.ts'
import { runLoop } from './loop.ts'
import { waitForServers } from './prepare.ts'
import { runCalls } from './step.ts'
import type { Turn, TurnServices } from './turn-context.ts'

const INTERRUPTED: Notice = { tone: 'attention', text: 'Gatehouse was closed during this turn.', canContinue: true }

interface OpenCall {
  call: ToolUse
  asked?: EventOf<'asked'>
  decided?: EventOf<'decision'>
}

/** The last reply's calls that have no result, and how far each had come. */
function openCalls(log: ChatLog): OpenCall[] {
  const reply = log.last('reply')
  if (!reply) return []
  return callsOf(reply).flatMap((call) => {
    const isOwn = (event: { id: number; callId: string }): boolean => event.id > reply.id && event.callId === call.id
    if (log.all('result').findLast(isOwn)) return []
    return [{ call, asked: log.all('asked').findLast(isOwn), decided: log.all('decision').findLast(isOwn) }]
  })
}

/** Gives every open call a result and a line in the record, except those that are to be asked again. */
export function settle(log: ChatLog, { storage, mask }: TurnServices, except: ToolUse[] = []): void {
  const { chatId } = log
  const partial = storage.events.partialReply(chatId)
  if (partial) log.append({ type: 'reply', ...partial }, () => storage.events.setPartialReply(chatId, undefined))
  for (const { call, asked, decided } of openCalls(log)) {
    if (except.includes(call)) continue
    const result =
      decided && isAllowed(decided.decision)
        ? textResult('unknown', `Gatehouse was interrupted while this call ran. ${OUTCOME_UNKNOWN}`)
        : textResult('not-run', 'Gatehouse was interrupted before this call, and it was not run.')
    const { server = '', tool = call.name } = asked ?? {}
    const line = { chatId, callId: call.id, server, tool, proposed: mapStrings(call.input, mask) }
    log.append({ type: 'result', callId: call.id, ...result }, () => {
      if (!decided) storage.record.add({ ...line, origin: 'model', decision: { kind: 'undecided' } })
    })
  }
}

/** Puts the calls that were waiting to the user again. Nothing runs, and the model is not asked, until they answer. */
export async function recover(turn: Turn): Promise<Notice | undefined> {
  const { log } = turn
  const waiting = openCalls(log).flatMap(({ call, asked, decided }) => (asked && !decided ? [call] : []))
  settle(log, turn, waiting)
  const reply = log.last('reply')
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
