// What happens before a turn's first request: servers get a moment to start, and the prefix is brought up to date.
import { untilAborted } from '../../shared/abort.ts'
import { canonicalJson } from '../../shared/json.ts'
import type { ModelProfile } from '../../shared/models.ts'
import type { ServerState } from '../../shared/servers.ts'
import { ModelFailure } from '../model/failure.ts'
import { toProfile } from '../model/profiles.ts'
import { catalogOf } from './chat-catalog.ts'
import { buildPrefix } from './prefix.ts'
import { withRetries } from './retry.ts'
import type { Turn } from './turn-context.ts'

const SERVER_WAIT_MS = 10_000

const ABSENCES: Partial<Record<ServerState, string>> = {
  starting: 'is still starting after 10 s',
  failed: 'has failed',
  held: 'is held until you confirm it',
  'signed-out': 'needs a sign-in',
}

export async function waitForServers(turn: Turn): Promise<void> {
  const { off } = turn.storage.chats.options(turn.log.chatId)
  const waits = new Map([...turn.servers.warm()].filter(([name]) => off?.[name] !== true))
  if (waits.size === 0) return
  turn.show({ kind: 'waiting-for-servers', servers: [...waits.keys()] })
  await untilAborted(
    Promise.all(waits.values()),
    AbortSignal.any([turn.signal, AbortSignal.timeout(SERVER_WAIT_MS)]),
  ).catch(() => turn.signal.throwIfAborted())
}

function noteAbsentServers({ servers, log, storage }: Turn): void {
  const { off } = storage.chats.options(log.chatId)
  const absences = servers.all().flatMap((server) => {
    const absence = !server.isOffered() && off?.[server.name] !== true && ABSENCES[server.summary().state]
    return absence ? [`"${server.name}" ${absence}`] : []
  })
  const text = `Claude goes on without some tools: ${absences.join('; ')}.`
  const isNew = !log.all('notice').some((notice) => notice.text === text)
  if (absences.length > 0 && isNew) log.append({ type: 'notice', tone: 'attention', text, page: 'servers' })
}

/** `before` is the chat's model so far, which stands in while the list of models cannot be had. */
async function profileOf(turn: Turn, id: string, before: ModelProfile | undefined): Promise<ModelProfile> {
  const { models, settings, signal, log } = turn
  try {
    return await withRetries(turn, 'working', () => untilAborted(models.profile(id), signal), before?.id === id ? 0 : 1)
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error
    if (before?.id === id) return before
    // With no connection or no valid key, the message would fail in the same way.
    if ((!error.status && error.remedy.kind !== 'none') || error.status === 401) throw error
    const text = `The list of models could not be had, so ${id} works without thinking, caching or PDFs until it can.`
    log.append({ type: 'notice', tone: 'attention', text: turn.mask(`${text}\n${error.message}`) })
    // A guess that is too small would have the chat summarised for nothing.
    return toProfile({ id }, Math.max(settings.view().contextTokens, before?.contextTokens ?? 0))
  }
}

export async function prepare(turn: Turn): Promise<void> {
  const { log, storage, settings } = turn
  const options = storage.chats.options(log.chatId)
  const { model: defaultModel, saved } = settings.view()
  const before = log.last('prefix')
  const [model] = await Promise.all([
    profileOf(turn, options.model ?? defaultModel, before?.model),
    waitForServers(turn),
  ])
  noteAbsentServers(turn)

  const prefix = buildPrefix(model, catalogOf(turn), turn.mask(options.instructions ?? saved.instructions ?? ''))
  const isSame =
    before &&
    canonicalJson({ model: before.model, system: before.system, tools: before.tools }) === canonicalJson(prefix)
  const last = log.entries().at(-1)
  // The API takes no request that ends with the model's words, and a new prefix only at a user's message.
  if (last?.kind === 'assistant' || (last?.kind === 'results' && !isSame)) {
    const wasCut = log.last('reply')?.droppedCall
    log.append({
      type: 'nudge',
      text: wasCut ? 'Your last tool call was cut off, and was not run. Continue.' : 'Continue.',
    })
  }
  if (!isSame) log.append({ type: 'prefix', ...prefix })
}
