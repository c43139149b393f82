// Every request that the window can make: its input, which the main process checks, and its answer.
// The window imports only types from here, so zod stays out of its bundle.
import { z } from 'zod'
import type { AppCallAnswer, OpenedApp } from './apps.ts'
import type { BundlePreview } from './bundles.ts'
import { type CallResult, OUTCOMES, type RecordedCall } from './calls.ts'
import type { ChatSummary, History, SearchHit } from './chats.ts'
import type { Draft, Part } from './content.ts'
import type { FoundConfig, ImportPreview } from './import.ts'
import type { JsonObject } from './json.ts'
import { EFFORTS, type ModelProfile } from './models.ts'
import type { Offers } from './offers.ts'
import { type ListedRule, ruleDraftSchema } from './rules.ts'
import { type ServerConfig, serverConfigSchema, serverNameSchema } from './server-config.ts'
import type { JournalEntry, ServerFacts, ServerSummary } from './servers.ts'
import { type SecretStorage, settingsSchema, type SettingsView } from './settings.ts'
import type { Update } from './updates.ts'

const text = z.string()
const id = text.max(200)
const none = z.undefined()
const limit = z.int().positive()
const values = z.record(text, text)
const chat = z.object({ chatId: id })
const server = z.object({ server: text })
const file = z.object({ id, name: text, mimeType: text, size: z.number() })
const part = z.union([
  z.object({ type: z.literal('text'), text }),
  z.object({ type: z.enum(['image', 'pdf']), file }),
  z.object({ type: z.literal('file'), file, text }),
])
const draft = z.object({ text, attachments: z.array(part) }) as z.ZodType<Draft, Draft>
const bundleValues = z.record(text, z.array(text))
const recordFilter = z.object({ text: text.optional(), server: text.optional(), outcome: z.enum(OUTCOMES).optional() })
const chatOptions = z.object({
  model: text.optional(),
  effort: z.enum(EFFORTS).optional(),
  instructions: text.optional(),
  off: z.record(text, z.union([z.literal(true), z.array(text)])).optional(),
})

export const inputs = {
  'app.start': none,
  'app.diagnostics': none,
  'app.openLink': z.object({ url: text }),

  'settings.get': none,
  'settings.save': settingsSchema,
  'settings.connect': z.object({ baseUrl: settingsSchema.shape.baseUrl.unwrap(), key: text.trim() }),
  'settings.forgetKey': none,
  'settings.secretStorage': none,
  'models.list': none,

  'chats.list': z.object({ limit, title: text.optional() }),
  'chats.search': z.object({ query: text.max(500) }),
  'chat.new': none,
  'chat.open': chat.extend({ eventId: z.int().optional(), callId: id.optional() }),
  'chat.earlier': chat.extend({ before: z.int(), all: z.boolean() }),
  'chat.update': chat.extend({
    title: text.trim().min(1).max(200).optional(),
    pinned: z.boolean().optional(),
    options: chatOptions.optional(),
  }),
  'chat.delete': chat,
  'chat.restore': chat,
  'chat.export': chat.extend({ format: z.enum(['md', 'json']) }),
  'chat.saveDraft': chat.extend({ draft }),
  'chat.attach': chat.extend({ name: text, bytes: z.instanceof(Uint8Array) }),
  'chat.send': chat.extend({ draft }),
  'chat.resend': chat.extend({ eventId: z.int(), text }),
  'chat.unqueue': chat,
  'chat.continue': chat,
  'chat.stop': chat,
  'file.read': z.object({ id }),
  'file.save': z.object({ id, name: text }),

  'pending.answer': z.object({ id, answer: z.unknown() }),
  'pending.currentFile': z.object({ id }),
  'call.cancel': z.object({ chatId: id.optional(), callId: id }),
  'rules.list': none,
  'rules.save': z.object({ id: id.optional(), rule: ruleDraftSchema }),
  'rules.remove': z.object({ id }),
  'record.list': z.object({ filter: recordFilter, limit }),
  'record.export': z.object({ filter: recordFilter, format: z.enum(['jsonl', 'csv']) }),

  'servers.list': none,
  'servers.export': none,
  'server.add': z.object({ name: serverNameSchema, config: serverConfigSchema }),
  'server.update': server.extend({ revision: id, name: serverNameSchema, config: serverConfigSchema }),
  'server.confirm': server.extend({ revision: id }),
  'server.remove': server,
  'server.undoRemove': server,
  'server.restart': server,
  'server.test': z.object({ name: text, config: serverConfigSchema }),
  'server.cancelTest': none,
  'server.facts': server,
  'server.journal': server.extend({ which: z.enum(['log', 'trace']), query: text, limit }),
  'server.try': server.extend({ callId: id, tool: text, args: z.record(text, z.unknown()) }),
  'server.signIn': server,
  'server.cancelSignIn': server,
  'server.signOut': server,

  'import.find': none,
  'import.preview': z.union([z.object({ text }), z.object({ path: text })]),
  'import.add': z.object({
    id,
    servers: z.array(z.object({ index: z.int(), name: serverNameSchema })),
    inputs: values,
  }),

  'bundle.choose': z.object({ kind: z.enum(['bundle', 'file', 'directory']), multiple: z.boolean() }),
  'bundle.preview': z.object({ path: text }),
  'bundle.command': z.object({ id, values: bundleValues }),
  'bundle.install': z.object({ id, name: serverNameSchema, values: bundleValues }),

  'apps.open': chat.extend({ callId: id }),
  'apps.show': z.object({ id, withDomains: z.boolean() }),
  'apps.ping': z.object({ id }),
  'apps.call': z.object({ id, tool: text.max(1000), args: z.record(text, z.unknown()) }),
  'apps.letAsk': z.object({ id }),
  'apps.read': z.object({ id, uri: text.optional() }),
  'apps.save': z.object({ name: text, bytes: z.instanceof(Uint8Array) }),
  'apps.close': z.object({ id }),

  'offers.list': server,
  'offers.prompt': server.extend({ chatId: id, name: text, values }),
  'offers.read': server.extend({ chatId: id.optional(), uri: text, values: values.optional() }),
  'offers.complete': server.extend({
    target: z.union([
      z.object({ type: z.literal('ref/prompt'), name: text }),
      z.object({ type: z.literal('ref/resource'), uri: text }),
    ]),
    name: text,
    values,
  }),
}

/** A channel that is not listed answers with nothing. */
interface Outputs {
  'app.diagnostics': string
  'settings.get': SettingsView
  'settings.secretStorage': SecretStorage
  'models.list': ModelProfile[]
  'chats.list': ChatSummary[]
  'chats.search': SearchHit[]
  'chat.earlier': History
  'chat.attach': Part
  'file.read': Uint8Array
  'pending.currentFile': string | undefined
  'rules.list': ListedRule[]
  'record.list': RecordedCall[]
  'servers.list': { servers: ServerSummary[]; problem?: string }
  'server.test': ServerFacts
  'server.facts': ServerFacts | undefined
  'server.journal': JournalEntry[]
  'server.try': CallResult
  'import.find': FoundConfig[]
  'import.preview': ImportPreview
  'bundle.choose': string[]
  'bundle.preview': BundlePreview
  'bundle.command': ServerConfig
  'apps.open': OpenedApp
  'apps.show': string
  'apps.call': AppCallAnswer
  'apps.read': JsonObject
  'offers.list': Offers
  'offers.prompt': Draft
  'offers.read': Part[]
  'offers.complete': string[]
}

export type Channel = keyof typeof inputs
export type Input<C extends Channel> = z.output<(typeof inputs)[C]>
export type Output<C extends Channel> = C extends keyof Outputs ? Outputs[C] : void
export type RecordFilter = z.infer<typeof recordFilter>

/** The handlers of the channels whose names begin with one of these words. */
export type Handlers<Area extends string> = {
  [C in Channel as C extends `${Area}.${string}` ? C : never]: (input: Input<C>) => Output<C> | Promise<Output<C>>
}

export type Response = { value: unknown } | { error: string }

/** All that the preload script gives the window. */
export interface Bridge<DroppedFile = never> {
  invoke(channel: Channel, input: unknown): Promise<Response>
  subscribe(listener: (updates: Update[]) => void): void
  pathOf(file: DroppedFile): string
}
