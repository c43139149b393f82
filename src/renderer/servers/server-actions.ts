import type { ServerConfig } from '../../shared/server-config.ts'
import type { ServerSummary } from '../../shared/servers.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { goTo } from '../state.ts'
import { showProblem, showToast } from '../ui/toast-store.ts'

export function changeServer({ name, revision, config }: ServerSummary, change: ServerConfig): void {
  act('server.update', { server: name, name, revision, config: { ...config, ...change } })
}

export function removeServer(server: string): void {
  request('server.remove', { server }).then(() => {
    goTo({ name: 'servers' })
    showToast(`Removed "${server}".`, () => act('server.undoRemove', { server }))
  }, showProblem)
}
