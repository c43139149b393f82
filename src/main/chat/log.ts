import type { ChatEvent, EventOf, LoggedEvent } from '../../shared/chat-events.ts'
import { addUsage } from '../../shared/models.ts'
import type { Storage } from '../storage/storage.ts'

/** One branch of a chat, open for appending. */
export interface ChatLog {
  readonly chatId: string
  readonly events: readonly LoggedEvent[]
  /** The event and `also` reach the disk together, before anyone is told. */
  append(this: void, event: ChatEvent, also?: () => void): void
}

export function lastOf<Type extends ChatEvent['type']>(
  events: readonly LoggedEvent[],
  type: Type,
): EventOf<Type> | undefined {
  return events.findLast((event): event is EventOf<Type> => event.type === type)
}

export function allOf<Type extends ChatEvent['type']>(events: readonly LoggedEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type)
}

/** Opens the branch that ends in `last`. What is appended goes after that, even if something else already does. */
export function openLog(
  storage: Storage,
  chatId: string,
  last: number | null,
  onAppend: (event: LoggedEvent) => void,
): ChatLog {
  const events = storage.events.branch(last)
  return {
    chatId,
    events,
    append(event, also) {
      const logged = storage.transaction(() => {
        const appended = storage.events.append(chatId, events.at(-1)?.id ?? null, event)
        storage.words.add(appended)
        if ('usage' in event)
          storage.chats.update(chatId, { usage: addUsage(storage.chats.get(chatId).usage, event.usage) })
        also?.()
        return appended
      })
      events.push(logged)
      onAppend(logged)
    },
  }
}
