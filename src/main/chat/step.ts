import type { Reply, ToolUse } from '../../shared/chat-events.ts'
import { formLine } from '../approval/line.ts'
import { MAX_OUTPUT_CHARACTERS } from '../model/intake.ts'
import { catalogOf } from './chat-catalog.ts'
import { runHostTool } from './host-tools.ts'
import { prefixOf } from './request.ts'
import type { Turn } from './turn-context.ts'

/** Gives every call exactly one result in the log. With a `concern`, each asks the user, whatever the rules allow. */
export async function runCalls(turn: Turn, reply: Reply, calls: ToolUse[], concern?: string): Promise<void> {
  const { log, gate, storage } = turn
  const catalog = catalogOf(turn)
  // About a quarter of a small model's context.
  const maxCharacters = Math.min(MAX_OUTPUT_CHARACTERS, prefixOf(log).model.contextTokens)
  const nextPlace = formLine(calls.length)
  const broken = new AbortController()
  const signal = AbortSignal.any([turn.signal, broken.signal])

  async function run(call: ToolUse): Promise<void> {
    const place = nextPlace()
    const own = runHostTool(call, { log, catalog, files: storage.files, maxCharacters })
    if (own) {
      place.leave()
      return log.append({ type: 'result', callId: call.id, ...(await own) })
    }
    const tool = catalog.find(call.name)
    await gate.call({
      origin: 'model',
      chatId: log.chatId,
      callId: call.id,
      server: tool?.server ?? '',
      tool: tool?.definition.name ?? call.name,
      args: tool?.restoreKeys(call.input) ?? call.input,
      refusal: tool
        ? reply.malformed?.[call.id]
        : `There is no tool named "${call.name}" in this chat, or its server is not available.`,
      concern,
      signal,
      place,
      maxCharacters,
      log: log.append,
    })
  }

  // Once the log cannot be written, the other calls stop too.
  await Promise.all(calls.map((call) => run(call).catch((error: unknown) => broken.abort(error))))
  broken.signal.throwIfAborted()
}
