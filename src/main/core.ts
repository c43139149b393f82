// The whole app without its window. It imports nothing of Electron, so tests can drive it directly.
import { ZodError } from 'zod'
import { type Channel, type Handlers, inputs, type Response } from '../shared/contract.ts'
import { messageOf } from '../shared/text.ts'
import { appHandlers } from './api/app.ts'
import { approvalHandlers } from './api/approvals.ts'
import { mcpAppHandlers } from './api/apps.ts'
import { bundleHandlers } from './api/bundles.ts'
import { chatHandlers } from './api/chats.ts'
import { importHandlers } from './api/import.ts'
import { offerHandlers } from './api/offers.ts'
import { serverHandlers } from './api/servers.ts'
import { settingsHandlers } from './api/settings.ts'
import type { Host } from './host.ts'
import { createServices } from './services.ts'

export interface Core {
  /** Answers a request of the window. Neither argument is trusted. */
  handle(channel: unknown, input: unknown): Promise<Response>
  /** The work that can wait until the window takes input. */
  warm(): void
  runningCalls(): number
  mask(text: string): string
  close(): Promise<void>
}

function describe(error: unknown): string {
  if (!(error instanceof ZodError)) return messageOf(error)
  return error.issues
    .map(({ path, message }) => (message.endsWith('.') ? message : `${path.join('.')}: ${message}`))
    .join('\n')
}

export function createCore(host: Host): Core {
  const quitting = new AbortController()
  const services = createServices(host, quitting.signal)
  const { storage, vault, chats, serverList, servers, gate } = services
  const handlers: Handlers<string> = {
    ...appHandlers(services),
    ...settingsHandlers(services),
    ...chatHandlers(services),
    ...approvalHandlers(services),
    ...serverHandlers(services),
    ...importHandlers(services),
    ...offerHandlers(services),
    ...mcpAppHandlers(services),
    ...bundleHandlers(services),
  }

  /** Housekeeping that fails, as on a full disk, must not keep the user from their chats. */
  function attempt(...jobs: (() => void)[]): void {
    for (const job of jobs) {
      try {
        job()
      } catch (error) {
        host.publish({ type: 'problem', text: vault.mask(messageOf(error)) })
      }
    }
  }

  attempt(
    () => storage.files.sweep(),
    () => chats.turns.recover(),
  )

  return {
    async handle(channel, input) {
      try {
        if (typeof channel !== 'string' || !Object.hasOwn(inputs, channel)) throw new Error('There is no such request.')
        const handler = handlers[channel as Channel] as (input: unknown) => unknown
        return { value: await handler(inputs[channel as Channel].parse(input)) }
      } catch (error) {
        return { error: vault.mask(describe(error)) }
      }
    },
    warm: () =>
      attempt(
        () => serverList.moveSecrets(),
        () => void servers.warm(),
        () => chats.purge(),
        () => void services.bundleFolders.sweep(),
      ),
    runningCalls: () => gate.running(),
    mask: (text) => vault.mask(text),
    async close() {
      quitting.abort()
      // The log is closed before the turns stop, so it is left as after a crash, and one recovery serves both.
      const stopTurns = chats.turns.prepareToQuit()
      attempt(
        () => chats.close(),
        () => serverList.close(),
        () => storage.close(),
      )
      stopTurns()
      await servers.stop()
      await services.bundleFolders.close()
    },
  }
}
