import { type ChatStore, createChatStore } from './chat-store.ts'
import { type Database, openDatabase } from './database.ts'
import { createEventStore, type EventStore } from './event-store.ts'
import { createFileStore, type FileStore } from './file-store.ts'
import { createKnownServers, type KnownServers } from './known-servers.ts'
import { createRecordStore, type RecordStore } from './record-store.ts'
import { createRuleStore, type RuleStore } from './rule-store.ts'
import { createSearchIndex, type SearchIndex } from './search-index.ts'

export interface Storage {
  chats: ChatStore
  events: EventStore
  words: SearchIndex
  files: FileStore
  record: RecordStore
  rules: RuleStore
  knownServers: KnownServers
  transaction: Database['transaction']
  durably: Database['durably']
  /** Removes a chat's content from the disk for good. */
  purgeChat(id: string): void
  close(): void
}

export function openStorage(path: string): Storage {
  const database = openDatabase(path)
  const storage: Storage = {
    chats: createChatStore(database),
    events: createEventStore(database),
    words: createSearchIndex(database),
    files: createFileStore(database),
    record: createRecordStore(database),
    rules: createRuleStore(database),
    knownServers: createKnownServers(database),
    transaction: (work) => database.transaction(work),
    durably: (work) => database.durably(work),
    purgeChat(id) {
      database.transaction(() => {
        for (const event of storage.events.all(id)) storage.words.remove(event)
        storage.record.redactChat(id)
        storage.chats.purge(id)
      })
      // The write-ahead log still holds the old pages.
      database.get('PRAGMA wal_checkpoint(TRUNCATE)')
    },
    close: () => database.close(),
  }
  return storage
}
