import type { Handlers } from '../../shared/contract.ts'
import type { Apps } from '../apps/apps.ts'
import type { Services } from '../services.ts'
import { saveAs } from './save.ts'

export function mcpAppHandlers(services: Services): Handlers<'apps'> {
  let loaded: Promise<Apps> | undefined
  const apps = (): Promise<Apps> => (loaded ??= import('../apps/apps.ts').then((code) => code.createApps(services)))

  return {
    'apps.open': async ({ chatId, callId }) => (await apps()).open(chatId, callId),
    'apps.show': async ({ id, withDomains }) => (await apps()).show(id, withDomains),
    'apps.ping': async ({ id }) => (await apps()).ping(id),
    'apps.call': async ({ id, tool, args }) => (await apps()).call(id, tool, args),
    'apps.letAsk': async ({ id }) => (await apps()).letAsk(id),
    'apps.read': async ({ id, uri }) => (await apps()).read(id, uri),
    'apps.save': ({ name, bytes }) => saveAs(services.host, name, () => bytes),
    'apps.close': async ({ id }) => (await apps()).close(id),
  }
}
