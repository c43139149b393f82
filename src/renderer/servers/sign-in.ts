import { request } from '../bridge.ts'
import { askAboutSecretStorage } from '../settings/secret-storage.ts'

export async function signIn(server: string): Promise<void> {
  await request('server.signIn', { server })
  await askAboutSecretStorage()
}
