// Folds the main process's updates into the window's state.
import { callKey } from '../shared/calls.ts'
import type { Delta } from '../shared/chats.ts'
import { joinDrafts } from '../shared/content.ts'
import { foldEvents } from '../shared/transcript.ts'
import type { Update } from '../shared/updates.ts'
import { saveDraftNow } from './chat/draft.ts'
import { runCommand } from './commands.ts'
import { type AppState, useApp } from './state.ts'
import { isModalOpen } from './ui/keys.ts'
import { showProblem } from './ui/toast-store.ts'

function withDelta(streaming: Delta[], delta: Delta): Delta[] {
  if (!streaming.some(({ index }) => index === delta.index)) return [...streaming, delta]
  return streaming.map((block) => (block.index === delta.index ? { ...block, text: block.text + delta.text } : block))
}

function changeFor(state: AppState, update: Update): Partial<AppState> | void {
  switch (update.type) {
    case 'changed':
      return { revisions: { ...state.revisions, [update.topic]: (state.revisions[update.topic] ?? 0) + 1 } }
    case 'opened': {
      const { chat, history, streaming, focus } = update
      const { events, ...rest } = history
      const isSame = chat.id === state.chat?.id
      if (!isSame) saveDraftNow()
      return {
        chat,
        streaming,
        transcript: {
          ...rest,
          rows: foldEvents([], events),
          firstEvent: events[0]?.id ?? null,
          lastEvent: events.at(-1)?.id ?? null,
        },
        draft: isSame ? state.draft : update.draft,
        focus: focus ? { eventId: focus } : undefined,
        isFinding: false,
      }
    }
    case 'chat':
      return { chat: update.chat, ...(!update.chat.running && { streaming: [], progress: {} }) }
    case 'event': {
      const { event } = update
      const { rows, firstEvent } = state.transcript
      const transcript = {
        ...state.transcript,
        rows: foldEvents(rows, [event]),
        firstEvent: firstEvent ?? event.id,
        lastEvent: event.id,
      }
      return {
        transcript,
        ...(event.type === 'reply' && { streaming: [] }),
        ...(event.type === 'user' && { focus: undefined }),
      }
    }
    case 'delta':
      return { streaming: withDelta(state.streaming, update.delta) }
    case 'stream-dropped':
      return { streaming: [] }
    case 'unqueued':
      return { draft: joinDrafts(update.draft, state.draft) }
    case 'progress':
      return { progress: { ...state.progress, [callKey(update)]: update.progress } }
    case 'pending':
      return state.pending.some(({ id }) => id === update.pending.id)
        ? undefined
        : { pending: [...state.pending, update.pending] }
    case 'answered': {
      const { [update.id]: _answered, ...answerDrafts } = state.answerDrafts
      return { pending: state.pending.filter(({ id }) => id !== update.id), answerDrafts }
    }
    case 'problem':
      return showProblem(update.text)
    case 'bundle-opened':
      return { page: { name: 'servers' }, droppedPath: update.path }
    case 'command':
      // Another page would take a half-filled form with it.
      return isModalOpen() && update.command !== 'stop' ? undefined : runCommand(update.command)
  }
}

export function applyUpdates(updates: Update[]): void {
  for (const update of updates) {
    const change = changeFor(useApp.getState(), update)
    if (change) useApp.setState(change)
  }
}
