import type { Handlers } from '../../shared/contract.ts'
import { normalizeAddress } from '../config/environment.ts'
import type { Services } from '../services.ts'

export function settingsHandlers({ settings, models, vault, serverList }: Services): Handlers<'settings' | 'models'> {
  return {
    'settings.get': () => settings.view(),
    'settings.save'(saved) {
      settings.save(saved)
      serverList.moveSecrets()
    },
    async 'settings.connect'({ baseUrl: typed, key }) {
      if (/[^!-~]/.test(key))
        throw new Error('The key holds a space or another character that no key has. Copy it again.')
      const baseUrl = normalizeAddress(typed)
      const url = new URL(baseUrl)
      if (url.username || url.password || url.search)
        throw new Error('The base URL may hold no password or query. Enter the key in its own field.')
      const offered = await models.check(key ? { baseUrl, key } : settings.endpoint(baseUrl))
      if (key) settings.setKey(baseUrl, key)
      const { saved, model } = settings.view()
      // Another endpoint has other models.
      const isGone = offered.length > 0 && !offered.some((id) => id.startsWith(model))
      settings.save({ ...saved, baseUrl, model: isGone ? offered[0] : saved.model })
    },
    'settings.forgetKey': () => settings.setKey(settings.view().baseUrl, undefined),
    'settings.secretStorage': () => vault.storage(),
    'models.list': () => models.list(),
  }
}
