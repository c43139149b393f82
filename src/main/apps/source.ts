// Finds what an app is made of: a call in a chat's log, and the page that the call's server gives for it.
import type { ReadResourceResult } from '@modelcontextprotocol/client'
import { callsOf } from '../../shared/chat-events.ts'
import { isObject, type JsonObject } from '../../shared/json.ts'
import type { Storage } from '../storage/storage.ts'

const MIME_TYPE = /^text\/html\s*;\s*profile="?mcp-app"?/i

interface AppCall {
  server: string
  uri: string
  args: JsonObject
  result: JsonObject
}

export function findAppCall(storage: Storage, chatId: string, callId: string): AppCall {
  const branch = storage.events.branch(storage.chats.get(chatId).head)
  const own = branch.filter((event) => 'callId' in event && event.callId === callId)
  const proposed = branch.flatMap((event) => (event.type === 'reply' ? callsOf(event) : []))
  const decision = own.find((event) => event.type === 'decision')
  const result = own.find((event) => event.type === 'result')
  if (!decision || !result?.app) throw new Error('This call has no app.')
  if (result.held && !own.some(({ type }) => type === 'released')) throw new Error('Its result is withheld.')
  return {
    server: decision.server,
    uri: result.app.uri,
    args: decision.edited ?? proposed.find(({ id }) => id === callId)?.input ?? {},
    result: JSON.parse(storage.files.read(result.app.resultFile).toString()) as JsonObject,
  }
}

export function pageIn({ contents }: ReadResourceResult): { html: string; csp: unknown } {
  const page = contents.find(({ mimeType = '' }) => MIME_TYPE.test(mimeType))
  if (!page) throw new Error('The server gave no page of the type text/html;profile=mcp-app.')
  const html = 'text' in page ? page.text : Buffer.from(page.blob, 'base64').toString()
  return { html, csp: isObject(page._meta?.ui) ? page._meta.ui.csp : undefined }
}
