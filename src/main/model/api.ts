// The two requests that the app makes of the Messages API. Loaded on first use, with the SDK.
import { BaseAnthropic } from '@anthropic-ai/sdk'
import { Messages, Models } from '@anthropic-ai/sdk/resources'
import type { MessageCreateParamsBase, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import type { Endpoint } from '../config/settings.ts'
import { explain } from './explain.ts'
import { ModelFailure } from './failure.ts'
import type { ListedModel } from './profiles.ts'

const LIST_TIMEOUT_MS = 10_000
const MAX_MODELS = 5000

export interface ModelApi {
  list(): Promise<ListedModel[]>
  stream(
    request: MessageCreateParamsBase,
    signal: AbortSignal,
    onEvent: (event: RawMessageStreamEvent) => void,
  ): Promise<void>
}

export function connectModelApi({ baseUrl, key }: Endpoint, fetch: typeof globalThis.fetch): ModelApi {
  // The whole client would bring every other API's code with it.
  const client = new BaseAnthropic({
    baseURL: baseUrl,
    // Without any key, the SDK would look for one in the environment and on the disk.
    apiKey: key ?? 'none',
    fetch,
    // A redirect could carry the chat to another address than the user chose.
    fetchOptions: { redirect: 'error' },
    // The app retries by itself, so that the user can see the wait and stop it.
    maxRetries: 0,
    openTelemetry: false,
    logLevel: 'off',
  })

  const [messages, catalog] = [new Messages(client), new Models(client)]

  return {
    async list() {
      const models: ListedModel[] = []
      try {
        for await (const model of catalog.list({ limit: 1000 }, { timeout: LIST_TIMEOUT_MS })) {
          if (models.push(model) >= MAX_MODELS) break
        }
      } catch (error) {
        throw explain(error, baseUrl)
      }
      return models.filter((model) => typeof model.id === 'string')
    },
    async stream(request, signal, onEvent) {
      let isComplete = false
      /** The type of the answer, until an event shows that it is a stream. */
      let type: string | undefined
      try {
        const answer = await messages.create({ ...request, stream: true }, { signal }).withResponse()
        type = answer.response.headers.get('content-type')?.split(';')[0]
        for await (const event of answer.data) {
          type = undefined
          onEvent(event)
          isComplete ||= event.type === 'message_stop'
        }
      } catch (error) {
        if (!isComplete && !signal.aborted) throw explain(error, baseUrl)
      }
      signal.throwIfAborted()
      // The SDK ends both of these as if all were well.
      if (type && type !== 'text/event-stream') {
        const advice = 'Check that the base URL is that of a Messages API which can stream.'
        throw new ModelFailure(`${baseUrl} answered with ${type}, not with a stream. ${advice}`, { kind: 'settings' })
      }
      if (!isComplete) throw new ModelFailure(`The reply from ${baseUrl} broke off.`, { kind: 'retry', attempts: 2 })
    },
  }
}
