import { ANTHROPIC_URL, DEFAULT_MODEL } from '../../shared/models.ts'
import { type Settings, settingsSchema, type SettingsView } from '../../shared/settings.ts'
import { type ModelEnvironment, normalizeAddress } from './environment.ts'
import type { Store } from './store.ts'
import type { Vault } from './vault.ts'

const DEFAULT_STEP_CAP = 8
const DEFAULT_CONTEXT_TOKENS = 32_000
const KEY_PREFIX = 'model-key:'

export interface Endpoint {
  baseUrl: string
  key?: string
}

export interface SettingsService {
  view(): SettingsView
  /** The address in effect, or the one given, with the key that belongs to it and no other. */
  endpoint(baseUrl?: string): Endpoint
  save(settings: Settings): void
  /** Stores a key for one address, or forgets it. */
  setKey(baseUrl: string, key: string | undefined): void
  isModelKey(value: string): boolean
}

interface SettingsOptions {
  file: Store<Settings>
  vault: Vault
  environment: ModelEnvironment
  dataFolder: string
  onChange: () => void
}

export function createSettings({ file, vault, environment, dataFolder, onChange }: SettingsOptions): SettingsService {
  const keyId = (baseUrl: string): string => KEY_PREFIX + normalizeAddress(baseUrl)
  const parsed = settingsSchema.safeParse(file.store)
  if (!parsed.success) {
    const [issue] = parsed.error.issues
    throw new Error(`settings.json in ${dataFolder} has a bad value for "${issue?.path.join('.')}": ${issue?.message}`)
  }
  let saved = parsed.data
  const defaultModel = environment.model ?? DEFAULT_MODEL
  if (environment.key) vault.learn(environment.key.value)

  function endpoint(url = saved.baseUrl ?? environment.baseUrl): Endpoint {
    const baseUrl = normalizeAddress(url)
    const fromEnvironment = environment.key?.address === baseUrl ? environment.key.value : undefined
    return { baseUrl, key: vault.get(keyId(baseUrl)) ?? fromEnvironment }
  }

  return {
    view() {
      const { baseUrl, key } = endpoint()
      const source = vault.get(keyId(baseUrl)) ? 'stored' : 'environment'
      return {
        saved,
        baseUrl,
        model: saved.model ?? defaultModel,
        defaultModel,
        stepCap: saved.stepCap ?? DEFAULT_STEP_CAP,
        contextTokens: saved.contextTokens ?? DEFAULT_CONTEXT_TOKENS,
        key: key ? source : 'none',
        ready: key !== undefined || (saved.baseUrl !== undefined && baseUrl !== ANTHROPIC_URL),
        dataFolder,
      }
    },
    endpoint,
    save(settings) {
      // electron-store refuses undefined values.
      file.store = JSON.parse(JSON.stringify(settings)) as Settings
      const fallbackChanged = settings.secretFallback !== saved.secretFallback
      saved = settings
      if (fallbackChanged) vault.restore()
      onChange()
    },
    setKey(baseUrl, key) {
      if (key) vault.set(keyId(baseUrl), key)
      else vault.delete(keyId(baseUrl))
      onChange()
    },
    isModelKey: (value) => value === environment.key?.value || vault.idOf(value, KEY_PREFIX) !== undefined,
  }
}
