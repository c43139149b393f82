// Gets the model's next reply into the log, through whatever can be retried, shortened or mended.
import { callsOf, type Reply } from '../../shared/chat-events.ts'
import { inputTokens } from '../../shared/models.ts'
import { createAssembler } from '../model/assembler.ts'
import { ModelFailure } from '../model/failure.ts'
import { contextInUse, hasRunOut, needsSummary } from './context-size.ts'
import { createDeltaMask } from './delta-mask.ts'
import { findMend } from './mend.ts'
import { type BuiltRequest, buildRequest, prefixOf } from './request.ts'
import { withRetries } from './retry.ts'
import { summarise } from './summary.ts'
import type { Turn } from './turn-context.ts'

const SAVE_EVERY_MS = 500
const MAX_MENDS = 25

/** Saves what has streamed so far, so that a crash loses no more than a moment of it. */
export function savePartialReply({ storage, log, streaming }: Turn): void {
  try {
    if (streaming) storage.events.setPartialReply(log.chatId, { ...streaming.reply(), stopReason: 'interrupted' })
  } catch {
    // The failure is reported when the reply itself is logged.
  }
}

function logReply(turn: Turn): Reply | undefined {
  const { log, storage, streaming } = turn
  turn.streaming = undefined
  const isTaken = (id: string): boolean =>
    log.all('reply').some((earlier) => callsOf(earlier).some((call) => call.id === id))
  const reply = streaming?.reply(isTaken)
  if (!reply || (reply.stopReason === 'interrupted' && reply.content.length === 0)) {
    turn.onStreamDropped()
    return undefined
  }
  const used = (inputTokens(reply.usage) || contextInUse(log)) + reply.usage.output
  log.append({ type: 'reply', ...reply }, () => {
    storage.events.setPartialReply(log.chatId, undefined)
    storage.chats.update(log.chatId, { context: { used, limit: prefixOf(log).model.contextTokens } })
  })
  return reply
}

async function stream(turn: Turn, { request }: BuiltRequest): Promise<void> {
  const masked = createDeltaMask(turn)
  const assembler = createAssembler(request.model, (delta) => turn.onDelta(masked(delta)))
  // What an earlier attempt left stays in view until this one has something to show.
  let isFirst = true
  const saving = setInterval(() => savePartialReply(turn), SAVE_EVERY_MS)
  try {
    await turn.models.stream(request, turn.signal, (event) => {
      if (isFirst && turn.streaming) turn.onStreamDropped()
      isFirst = false
      turn.streaming = assembler
      assembler.take(event)
    })
  } finally {
    clearInterval(saving)
  }
}

function nextRequest({ log, storage, settings, files }: Turn): BuiltRequest {
  const base64Of = (id: string): string | undefined => {
    if (!files.has(id)) files.set(id, storage.files.find(id)?.toString('base64'))
    return files.get(id)
  }
  return buildRequest(log, base64Of, storage.chats.options(log.chatId).effort ?? settings.view().saved.effort)
}

export async function getReply(turn: Turn): Promise<Reply> {
  if (hasRunOut(turn.log)) await summarise(turn, 'last-message')
  else if (needsSummary(turn.log)) await summarise(turn, 'recent-turns')
  for (let mends = 0, isShortened = false; ; mends++) {
    const built = nextRequest(turn)
    const failure = await withRetries(turn, 'working', () => stream(turn, built)).then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    const reply = logReply(turn)
    if (reply && !failure) return reply

    const error = failure?.error
    if (!(error instanceof ModelFailure) || mends === MAX_MENDS) throw error
    const found = error.remedy.kind === 'mend' ? findMend(built, error.remedy.complaint) : undefined
    if (found) {
      turn.log.append({ type: 'mend', mend: found.mend })
      turn.log.append({ type: 'notice', tone: 'attention', text: turn.mask(`${found.note}\n${error.message}`) })
    } else if (error.remedy.kind === 'shorten' && !isShortened && (await summarise(turn, 'last-message')))
      isShortened = true
    else throw error
  }
}
