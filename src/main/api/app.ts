import { arch, release } from 'node:os'
import type { Handlers } from '../../shared/contract.ts'
import { isOpenable } from '../../shared/links.ts'
import { ANTHROPIC_URL } from '../../shared/models.ts'
import type { Services } from '../services.ts'

export function appHandlers({ host, chats, inbox, settings, vault, servers, serverList }: Services): Handlers<'app'> {
  return {
    'app.start'() {
      chats.open('last')
      for (const pending of inbox.all()) host.publish({ type: 'pending', pending })
    },
    'app.diagnostics'() {
      const { baseUrl, model, key } = settings.view()
      // Names, commands, addresses and errors are left out: any of them can hold something private.
      const describeServer = (server: ReturnType<typeof servers.all>[number], index: number): string => {
        const { config, state, tools } = server.summary()
        const protocol = server.facts()?.protocol ?? 'unknown'
        return `Server ${index + 1}: ${config.url ? 'remote' : 'local'}, ${state}, protocol ${protocol}, tools ${tools?.length ?? 'unknown'}`
      }
      return [
        `Gatehouse ${host.version}, Electron ${process.versions.electron}, Node ${process.versions.node}`,
        `System: ${process.platform} ${release()} ${arch()}`,
        `Model: ${model} at ${baseUrl === ANTHROPIC_URL ? 'Anthropic' : 'another endpoint'}, key: ${key}`,
        `Secret storage: ${vault.storage()}`,
        `servers.json: ${serverList.problem() ? 'unreadable' : 'readable'}`,
        ...servers.all().map(describeServer),
      ].join('\n')
    },
    async 'app.openLink'({ url }) {
      if (!isOpenable(url)) throw new Error('Only http, https and mailto links are opened.')
      await host.openBrowser(url)
    },
  }
}
