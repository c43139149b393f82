import type { Handlers } from '../../shared/contract.ts'
import { attachFile } from '../chat/attachments.ts'
import { exportChat } from '../chat/export.ts'
import type { Services } from '../services.ts'
import { saveAs } from './save.ts'

const TITLE_HITS = 5

export function chatHandlers({ host, chats, storage, intake, mask }: Services): Handlers<'chat' | 'chats' | 'file'> {
  const { turns } = chats
  return {
    'chats.list': ({ limit, title }) => chats.list(limit, title),
    'chats.search': ({ query }) => {
      const hits = storage.words.search(query, mask)
      // A chat that was renamed may hold the words in its title alone.
      const named = storage.chats
        .list(TITLE_HITS, query.trim())
        .filter(({ id }) => !hits.some(({ chatId }) => chatId === id))
      return [...named.map(({ id, title }) => ({ chatId: id, title, snippet: '' })), ...hits]
    },
    'chat.new': () => chats.open('new'),
    'chat.open': ({ chatId, eventId, callId }) =>
      chats.open({ id: chatId, focus: callId ? storage.events.replyWith(chatId, callId) : eventId }),
    'chat.earlier': ({ chatId, before, all }) => chats.earlier(chatId, before, all),
    'chat.update': ({ chatId, ...change }) => chats.update(chatId, change),
    'chat.delete': ({ chatId }) => chats.remove(chatId),
    'chat.restore': ({ chatId }) => chats.restore(chatId),
    'chat.export': ({ chatId, format }) =>
      saveAs(host, `${storage.chats.get(chatId).title}.${format}`, () => exportChat(storage, chatId, format, mask)),
    'chat.saveDraft': ({ chatId, draft }) => storage.chats.update(chatId, { draft }),
    'chat.attach': ({ chatId, name, bytes }) => attachFile(name, Buffer.from(bytes), chatId, intake, mask),
    'chat.send': ({ chatId, draft }) => turns.send(chatId, draft),
    'chat.resend'({ chatId, eventId, text }) {
      turns.resend(chatId, eventId, text)
      chats.open({ id: chatId })
    },
    'chat.unqueue': ({ chatId }) => turns.unqueue(chatId),
    'chat.continue': ({ chatId }) => turns.proceed(chatId),
    'chat.stop': ({ chatId }) => turns.stop(chatId),
    'file.read': ({ id }) => storage.files.read(id),
    'file.save': ({ id, name }) => saveAs(host, name, () => storage.files.read(id)),
  }
}
