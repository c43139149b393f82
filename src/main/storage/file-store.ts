import { randomBytes } from 'node:crypto'
import type { StoredFile } from '../../shared/content.ts'
import type { Database } from './database.ts'

export interface FileStore {
  keep(chatId: string | undefined, name: string, mimeType: string, bytes: Uint8Array): StoredFile
  find(id: string): Buffer | undefined
  /** Throws where the file is gone. */
  read(id: string): Buffer
  /** Removes the files that belong to no chat. */
  sweep(): void
}

export function createFileStore(database: Database): FileStore {
  function find(id: string): Buffer | undefined {
    const row = database.get<{ bytes: Uint8Array }>('SELECT bytes FROM files WHERE id = ?', id)
    return row && Buffer.from(row.bytes.buffer, row.bytes.byteOffset, row.bytes.length)
  }

  return {
    keep(chatId, name, mimeType, bytes) {
      const id = randomBytes(6).toString('hex')
      database.run('INSERT INTO files VALUES (?, ?, ?)', id, chatId ?? null, bytes)
      return { id, name, mimeType, size: bytes.length }
    },
    find,
    read(id) {
      const bytes = find(id)
      if (!bytes) throw new Error('This file is no longer kept.')
      return bytes
    },
    sweep: () => void database.run('DELETE FROM files WHERE chat_id IS NULL'),
  }
}
