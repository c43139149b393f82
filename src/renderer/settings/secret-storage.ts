import { holdsReference } from '../../shared/servers.ts'
import { request } from '../bridge.ts'
import { useApp } from '../state.ts'

/** Call after a secret was entered. On a computer with no keyring, it has the user choose where secrets go, once. */
export async function askAboutSecretStorage(): Promise<void> {
  if ((await request('settings.secretStorage')) === 'undecided') useApp.setState({ overlay: 'secret-storage' })
}

export async function askAboutServerSecrets(names: string[]): Promise<void> {
  const { servers } = await request('servers.list')
  if (servers.some(({ name, config }) => names.includes(name) && holdsReference(JSON.stringify(config))))
    await askAboutSecretStorage()
}
