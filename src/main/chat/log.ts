import type { ChatEvent, EventOf, LoggedEvent } from '../../shared/chat-events.ts'
import type { Storage } from '../storage/storage.ts'
import { currentEntries, type Entry } from './conversation.ts'

/** One branch of a chat, open for appending. */
export interface ChatLog {
  readonly chatId: string
  readonly events: readonly LoggedEvent[]
  all<Type extends ChatEvent['type']>(type: Type): readonly EventOf<Type>[]
  last<Type extends ChatEvent['type']>(type: Type): EventOf<Type> | undefined
  /** What the events put in the model's context. */
  entries(): readonly Entry[]
  /** The event and `also` reach the disk together, before anyone is told. */
  append(this: void, event: ChatEvent, also?: () => void): void
}

/** Opens the branch that ends in `last`. What is appended goes after that, even if something else already does. */
export function openLog(
  storage: Storage,
  chatId: string,
  last: number | null,
  onAppend: (event: LoggedEvent) => void,
): ChatLog {
  const events = storage.events.branch(last)
  // Every step asks for these, and must not search a long chat for them.
  const byType = Map.groupBy(events, ({ type }) => type)
  let entries: Entry[] | undefined
  const all = <Type extends ChatEvent['type']>(type: Type): EventOf<Type>[] =>
    (byType.get(type) ?? []) as EventOf<Type>[]
  return {
    chatId,
    events,
    all,
    last: (type) => all(type).at(-1),
    entries: () => (entries ??= currentEntries(events, all('summary').at(-1))),
    append(event, also) {
      const logged = storage.transaction(() => {
        const appended = storage.events.append(chatId, events.at(-1)?.id ?? null, event)
        storage.words.add(appended)
        if ('usage' in event) storage.chats.spend(chatId, event.usage)
        also?.()
        return appended
      })
      events.push(logged)
      byType.set(logged.type, [...all(logged.type), logged])
      entries = undefined
      onAppend(logged)
    },
  }
}
