import { ANTHROPIC_URL, type ModelProfile } from '../../shared/models.ts'
import type { Endpoint, SettingsService } from '../config/settings.ts'
import { loadInOwnTurn } from '../own-turn.ts'
import type { ModelApi } from './api.ts'
import { ModelFailure } from './failure.ts'
import { type ListedModel, toProfile } from './profiles.ts'

/** The models of the endpoint in Settings. */
export interface Models {
  list(): Promise<ModelProfile[]>
  /** A model that the endpoint does not list gets the plain subset of the API. Throws where the list fails. */
  profile(id: string): Promise<ModelProfile>
  stream: ModelApi['stream']
  /** Tries an endpoint before it is saved. Gives its models, which are none if it does not list them. */
  check(endpoint: Endpoint): Promise<string[]>
}

interface Session {
  endpoint: Endpoint
  api: Promise<ModelApi>
  models?: Promise<ListedModel[]>
}

export function createModels(settings: SettingsService, fetch: typeof globalThis.fetch): Models {
  let current: Session | undefined

  function sessionFor(endpoint: Endpoint): Session {
    if (!endpoint.key && endpoint.baseUrl === ANTHROPIC_URL) {
      throw new ModelFailure('There is no API key. Add one in Settings.', { kind: 'settings' })
    }
    if (current?.endpoint.baseUrl === endpoint.baseUrl && current.endpoint.key === endpoint.key) return current
    const api = loadInOwnTurn(() => import('./api.ts')).then(({ connectModelApi }) => connectModelApi(endpoint, fetch))
    return (current = { endpoint, api })
  }

  async function listed(endpoint: Endpoint): Promise<ListedModel[]> {
    const session = sessionFor(endpoint)
    session.models ??= session.api.then((api) => api.list())
    return session.models.catch((error: unknown) => {
      if (error instanceof ModelFailure && [404, 405, 501].includes(error.status ?? 0)) return []
      session.models = undefined
      throw error
    })
  }

  const describe = (model: ListedModel): ModelProfile => toProfile(model, settings.view().contextTokens)

  return {
    list: async () => (await listed(settings.endpoint())).map(describe),
    async profile(id) {
      const models = await listed(settings.endpoint())
      // An alias such as claude-haiku-4-5 is listed under its dated name.
      const isDated = (model: ListedModel): boolean => model.id.replace(/-\d{8}$/, '') === id
      return describe({ ...(models.find((model) => model.id === id) ?? models.find(isDated)), id })
    },
    stream: async (...request) => (await sessionFor(settings.endpoint()).api).stream(...request),
    async check(endpoint) {
      sessionFor(endpoint).models = undefined
      return (await listed(endpoint)).map(({ id }) => id)
    },
  }
}
