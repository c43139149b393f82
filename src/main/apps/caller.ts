// Brings the calls of a server's apps in one chat to the gate, so that they put one question at a time to the user.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isAllowed } from '../../shared/calls.ts'
import type { ChatEvent } from '../../shared/chat-events.ts'
import { partAsText } from '../../shared/content.ts'
import { canonicalJson, type JsonObject } from '../../shared/json.ts'
import { formLine } from '../approval/line.ts'
import type { Services } from '../services.ts'

const MAX_WAITING = 50
/** Every call is written to the record, so an app that tries again at once must not set the pace. */
const PAUSE_AFTER_REFUSAL_MS = 250
const SILENCED = 'The user has turned down a call of this app, and is not asked again until they choose to be.'

export interface Caller {
  /** `closed` withdraws a call that is not yet decided. One that runs is left to finish. */
  call(tool: string, args: JsonObject, closed: AbortSignal): Promise<JsonObject>
  isSilenced(): boolean
  letAsk(): void
}

const failure = (text: string): JsonObject => ({ isError: true, content: [{ type: 'text', text }] })

export function createCaller({ gate, servers, storage, quitting }: Services, chatId: string, server: string): Caller {
  const rejectedTools = new Set<string>()
  /** The calls that wait for their decision, in order. */
  const waiting = new Set<{ key: string; closed: AbortSignal; answer: Promise<JsonObject> }>()
  let lastDecided: Promise<unknown> = Promise.resolve()
  let isAsking = false

  async function pass(tool: string, args: JsonObject, closed: AbortSignal, decided: () => void): Promise<JsonObject> {
    closed.throwIfAborted()
    if (rejectedTools.has(tool)) return failure(SILENCED)
    const withdrawn = new AbortController()
    const withdraw = (): void => withdrawn.abort()
    let hasRun = false

    function follow(event: ChatEvent, record?: () => void): void {
      record?.()
      if (event.type === 'asked' && rejectedTools.size > 0) throw new Error(SILENCED)
      if (event.type === 'asked') isAsking = true
      if (event.type !== 'decision') return
      isAsking = false
      if (event.decision.kind === 'rejected') rejectedTools.add(tool)
      hasRun = isAllowed(event.decision)
      closed.removeEventListener('abort', withdraw)
      if (hasRun) decided()
    }

    const off = storage.chats.get(chatId).options.off?.[server]
    const isOff = off === true || (Array.isArray(off) && off.includes(tool))
    closed.addEventListener('abort', withdraw)
    const { raw, result } = await gate.call({
      origin: 'app',
      chatId,
      callId: randomUUID(),
      server,
      tool,
      args,
      signal: AbortSignal.any([quitting, withdrawn.signal]),
      place: formLine(1)(),
      refusal: isOff ? 'The user has switched this tool off in this chat.' : undefined,
      log: follow,
    })
    // A sign-in that was put off is a question turned down, too.
    const isSignedOut = servers.all().some((each) => each.name === server && each.summary().state === 'signed-out')
    if (!raw && isSignedOut && !withdrawn.signal.aborted) rejectedTools.add(tool)
    if (!hasRun) await sleep(PAUSE_AFTER_REFUSAL_MS)
    return raw ?? failure(result.parts.map(partAsText).join('\n'))
  }

  return {
    async call(tool, args, closed) {
      const key = canonicalJson([tool, args])
      // An app that polls repeats itself while the user reads. The repeats share one call.
      const same = isAsking && [...waiting].find((other) => other.key === key && other.closed === closed)
      if (same) return same.answer
      if (waiting.size >= MAX_WAITING) return failure(`${MAX_WAITING} calls of this app are waiting, the limit.`)

      const { promise, resolve } = Promise.withResolvers<void>()
      const decided = (): void => {
        waiting.delete(entry)
        resolve()
      }
      const entry = { key, closed, answer: lastDecided.then(() => pass(tool, args, closed, decided)).finally(decided) }
      waiting.add(entry)
      lastDecided = promise
      return entry.answer
    },
    isSilenced: () => rejectedTools.size > 0,
    letAsk: () => rejectedTools.clear(),
  }
}
