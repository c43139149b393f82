// The chats as the window sees them: the list, and the one that is open.
import type { ChatDetail, ChatOptions, ChatSummary, History } from '../../shared/chats.ts'
import { mapStrings } from '../../shared/json.ts'
import { messageOf } from '../../shared/text.ts'
import type { Publish, Update } from '../../shared/updates.ts'
import type { Rules } from '../approval/rules.ts'
import type { Store } from '../config/store.ts'
import { forWindow } from '../storage/event-store.ts'
import type { TurnServices } from './turn-context.ts'
import { createTurns, type Turns } from './turns.ts'

/** How long a deleted chat can be brought back, before it leaves the disk. */
const UNDO_MS = 12_000

export interface Chats {
  turns: Turns
  list(limit: number, title?: string): ChatSummary[]
  /** Opens a chat in the window: that one, the last one, or a new one. `focus` is an event to bring into view. */
  open(which: { id: string; focus?: number } | 'last' | 'new'): void
  earlier(id: string, before: number, all: boolean): History
  update(id: string, change: { title?: string; pinned?: boolean; options?: ChatOptions }): void
  remove(id: string): void
  restore(id: string): void
  renameServer(from: string, to: string): void
  /** Removes the deleted chats from the disk for good. */
  purge(): void
  close(): void
}

interface ChatsOptions extends TurnServices {
  rules: Rules
  state: Store<{ lastChat?: string }>
  publish: Publish
}

export function createChats({ rules, state, publish, ...services }: ChatsOptions): Chats {
  const { storage, mask } = services
  let openId: string | undefined
  let purging: NodeJS.Timeout | undefined
  let remembering: NodeJS.Timeout | undefined

  const publishTo = (chatId: string, update: Update): void => {
    if (chatId === openId) publish(update)
  }
  const listChanged = (): void => publish({ type: 'changed', topic: 'chats' })
  const report = (error: unknown): void => publish({ type: 'problem', text: messageOf(error) })

  function detail(id: string): ChatDetail {
    const { head: _head, ...chat } = storage.chats.get(id)
    const activity = turns.live(id)?.activity
    return { ...chat, activity, running: activity !== undefined }
  }
  const onChatChanged = (id: string): void => {
    if (id === openId) publish({ type: 'chat', chat: detail(id) })
  }

  const turns = createTurns({
    ...services,
    publish,
    publishTo,
    onChatChanged,
    onEvent(id, event) {
      if (id !== openId) return
      // A reply is stored as it came, for its signature's sake, so it is masked on its way out.
      publish({ type: 'event', event: event.type === 'reply' ? mapStrings(event, mask) : forWindow(event) })
      if ('usage' in event) onChatChanged(id)
    },
  })

  function idOf(which: Parameters<Chats['open']>[0]): string {
    if (typeof which === 'object') return which.id
    const last = openId ?? state.store.lastChat
    if (which === 'last' && last && storage.chats.has(last)) return last
    return (which === 'last' ? storage.chats.list(1)[0]?.id : undefined) ?? storage.chats.blank()
  }

  function open(which: Parameters<Chats['open']>[0]): void {
    const id = idOf(which)
    const focus = typeof which === 'object' ? which.focus : undefined
    const page = (): History => storage.events.page(id, storage.chats.get(id).head, focus)
    let history = page()
    if (focus && !history.events.some((event) => event.id === focus) && !turns.live(id)) {
      storage.events.checkOut(id, focus)
      history = page()
    }
    openId = id
    const streaming = turns.live(id)?.streaming ?? []
    publish({
      type: 'opened',
      chat: detail(id),
      draft: storage.chats.draft(id),
      history: mapStrings(history, mask),
      streaming,
      focus,
    })
    // Off the path of opening, since the write waits for the disk.
    clearTimeout(remembering)
    remembering = setTimeout(remember, 100)
  }

  function remember(): void {
    try {
      if (openId && state.store.lastChat !== openId) state.store = { ...state.store, lastChat: openId }
    } catch (error) {
      report(error)
    }
  }

  function purge(): void {
    clearTimeout(purging)
    try {
      for (const id of storage.chats.idsOf('deleted')) {
        rules.removeForChat(id)
        storage.purgeChat(id)
        publish({ type: 'changed', topic: 'record' })
      }
    } catch (error) {
      report(error)
    }
  }

  return {
    turns,
    list: (limit, title) =>
      storage.chats.list(limit, title).map((chat) => ({ ...chat, running: turns.live(chat.id) !== undefined })),
    open(which) {
      try {
        open(which)
      } catch (error) {
        // One chat that cannot be read must not keep the app from opening.
        if (which !== 'last') throw error
        open('new')
        report(error)
      }
    },
    earlier: (id, before, all) =>
      mapStrings(storage.events.page(id, storage.events.get(id, before)?.parent ?? null, all ? 0 : undefined), mask),
    update(id, change) {
      storage.chats.update(id, mapStrings(change, mask))
      onChatChanged(id)
      listChanged()
    },
    remove(id) {
      turns.stop(id)
      storage.chats.update(id, { deleted: true })
      clearTimeout(purging)
      purging = setTimeout(purge, UNDO_MS)
      if (id === openId) open('last')
      listChanged()
    },
    restore(id) {
      storage.chats.update(id, { deleted: false })
      open({ id })
      listChanged()
    },
    renameServer(from, to) {
      for (const { id, options } of storage.chats.withSwitches()) {
        const off = Object.entries(options.off ?? {}).map(
          ([name, tools]) => [name === from ? to : name, tools] as const,
        )
        storage.chats.update(id, { options: { ...options, off: Object.fromEntries(off) } })
        onChatChanged(id)
      }
    },
    purge,
    close() {
      clearTimeout(remembering)
      remember()
      purge()
    },
  }
}
