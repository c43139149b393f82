import { buildCatalog, type Catalog } from '../tools/catalog.ts'
import type { Turn } from './turn-context.ts'

/** The tools that a chat may use at this moment. */
export function catalogOf({ servers, storage, log }: Turn): Catalog {
  const sources = servers.all().flatMap((server) => {
    const facts = server.isOffered() ? server.facts() : undefined
    return facts ? [{ name: server.name, facts, switchedOn: server.summary().tools ?? [] }] : []
  })
  return buildCatalog(sources, storage.chats.options(log.chatId).off)
}
