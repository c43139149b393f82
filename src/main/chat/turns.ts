// The turns that are running, one at most in each chat.
import type { LoggedEvent, Notice } from '../../shared/chat-events.ts'
import type { Activity, Delta } from '../../shared/chats.ts'
import { type Draft, EMPTY_DRAFT, isEmptyDraft, joinDrafts } from '../../shared/content.ts'
import { messageOf, shorten } from '../../shared/text.ts'
import type { Publish, Update } from '../../shared/updates.ts'
import { ModelFailure } from '../model/failure.ts'
import { createDeltaMask } from './delta-mask.ts'
import { type ChatLog, openLog } from './log.ts'
import { runLoop } from './loop.ts'
import { prepare } from './prepare.ts'
import { recover, settle } from './recovery.ts'
import { savePartialReply } from './reply.ts'
import type { Turn, TurnServices } from './turn-context.ts'

export interface Turns {
  /** Queues the message where a turn is running. */
  send(chatId: string, message: Draft): void
  /** Sends a message in place of an earlier one, on a new branch. */
  resend(chatId: string, eventId: number, text: string): void
  proceed(chatId: string): void
  stop(chatId: string): void
  /** Puts a queued message back into the message box. */
  unqueue(chatId: string): void
  /** Picks up the turns that were running when the app last ended. */
  recover(): void
  live(chatId: string): { activity: Activity; streaming: Delta[] } | undefined
  /** Saves what is streaming, and gives the way to stop every turn once the log is closed. */
  prepareToQuit(): () => void
}

interface TurnsOptions extends TurnServices {
  publish: Publish
  /** For updates that matter only while the chat is open. */
  publishTo: (chatId: string, update: Update) => void
  onEvent: (chatId: string, event: LoggedEvent) => void
  onChatChanged: (chatId: string) => void
}

function titleFor({ text, attachments: [first] }: Draft): string {
  const line = text.trim().slice(0, 300).split('\n')[0]?.replaceAll(/\s+/g, ' ')
  return shorten(line || (first && 'file' in first ? first.file.name : 'New chat'), 80).toWellFormed()
}

interface Running {
  turn: Turn
  abort: AbortController
  activity: Activity
}

function noticeFor(error: unknown, { signal, mask }: Turn): Notice {
  if (signal.aborted) return { tone: 'info', text: 'Stopped.', canContinue: true }
  const page = error instanceof ModelFailure && error.remedy.kind === 'settings' ? 'settings' : undefined
  return { tone: 'failed', text: mask(messageOf(error)), canContinue: true, page }
}

export function createTurns({ publish, publishTo, onEvent, onChatChanged, ...services }: TurnsOptions): Turns {
  const { storage, mask } = services
  const running = new Map<string, Running>()
  let isQuitting = false

  const logAt = (chatId: string, last: number | null): ChatLog =>
    openLog(storage, chatId, last, (event) => onEvent(chatId, event))

  function settledLog(chatId: string): ChatLog {
    if (running.has(chatId)) throw new Error('This chat is busy. Stop it first.')
    const log = logAt(chatId, storage.chats.get(chatId).head)
    settle(log, services)
    return log
  }

  function finish(log: ChatLog, notice: Notice | undefined): void {
    const { chatId } = log
    running.delete(chatId)
    settle(log, services)
    const markIdle = (): void => storage.chats.update(chatId, { running: false })
    if (notice) log.append({ type: 'notice', ...notice }, markIdle)
    else markIdle()
    const { queued } = storage.chats.get(chatId)
    // After a failure or a pause, the user may want to say something else.
    if (queued && !notice?.canContinue) begin(log, queued, { queued: undefined })
    else unqueue(chatId)
  }

  function run(log: ChatLog, work: (turn: Turn) => Promise<Notice | undefined>): void {
    const { chatId } = log
    const abort = new AbortController()
    const turn: Turn = {
      ...services,
      log,
      signal: abort.signal,
      files: new Map(),
      show(activity) {
        if (activity.kind === 'working' && state.activity.kind === 'working') return
        state.activity = activity
        onChatChanged(chatId)
      },
      onDelta: (delta) => publishTo(chatId, { type: 'delta', delta }),
      onStreamDropped() {
        storage.events.setPartialReply(chatId, undefined)
        publishTo(chatId, { type: 'stream-dropped' })
      },
    }
    const state: Running = { turn, abort, activity: { kind: 'working' } }
    running.set(chatId, state)
    const announce = (): void => {
      publish({ type: 'changed', topic: 'chats' })
      onChatChanged(chatId)
    }
    announce()
    void work(turn)
      .catch((error: unknown) => noticeFor(error, turn))
      .then((notice) => isQuitting || finish(log, notice))
      .catch((error: unknown) => publish({ type: 'problem', text: mask(messageOf(error)) }))
      .then(() => isQuitting || announce())
  }

  const respond = (turn: Turn): Promise<Notice | undefined> => prepare(turn).then(() => runLoop(turn))

  function begin(log: ChatLog, message: Draft, taken: { draft?: Draft; queued?: undefined }): void {
    if (isEmptyDraft(message)) throw new Error('The message is empty.')
    const text = mask(message.text).toWellFormed()
    const title = storage.chats.get(log.chatId).title || titleFor({ ...message, text })
    log.append({ type: 'user', text, attachments: message.attachments }, () =>
      storage.chats.update(log.chatId, { ...taken, title, running: true }),
    )
    run(log, respond)
  }

  function unqueue(chatId: string): void {
    const { queued } = storage.chats.get(chatId)
    if (!queued) return
    storage.chats.update(chatId, { queued: undefined, draft: joinDrafts(queued, storage.chats.draft(chatId)) })
    publishTo(chatId, { type: 'unqueued', draft: queued })
    onChatChanged(chatId)
  }

  return {
    send(chatId, message) {
      // A turn that could not write its end leaves its queued message behind, which then goes first.
      const queued = joinDrafts(storage.chats.get(chatId).queued ?? EMPTY_DRAFT, message)
      if (!running.has(chatId)) return begin(settledLog(chatId), queued, { draft: EMPTY_DRAFT, queued: undefined })
      storage.chats.update(chatId, { queued: isEmptyDraft(queued) ? undefined : queued, draft: EMPTY_DRAFT })
      onChatChanged(chatId)
    },
    resend(chatId, eventId, text) {
      const original = settledLog(chatId).events.find(({ id }) => id === eventId)
      if (original?.type !== 'user') throw new Error('That message is not on this branch.')
      begin(logAt(chatId, original.parent), { text, attachments: original.attachments }, {})
    },
    proceed(chatId) {
      const log = settledLog(chatId)
      if (log.events.length === 0) throw new Error('There is nothing to continue.')
      storage.chats.update(chatId, { running: true })
      run(log, respond)
    },
    stop: (chatId) => running.get(chatId)?.abort.abort(),
    unqueue,
    recover() {
      storage.record.markRunningUnknown()
      for (const chatId of storage.chats.idsOf('running').filter((id) => storage.chats.has(id))) {
        unqueue(chatId)
        run(logAt(chatId, storage.chats.get(chatId).head), recover)
      }
    },
    live(chatId) {
      const state = running.get(chatId)
      return (
        state && {
          activity: state.activity,
          streaming: state.turn.streaming?.deltas().map(createDeltaMask(services)) ?? [],
        }
      )
    },
    prepareToQuit() {
      isQuitting = true
      running.forEach(({ turn }) => savePartialReply(turn))
      return () => running.forEach(({ abort }) => abort.abort())
    },
  }
}
