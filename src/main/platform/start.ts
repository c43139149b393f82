// Starts the core behind a window that is already opening.
import type { BrowserWindow } from 'electron'
import type { Response } from '../../shared/contract.ts'
import { messageOf } from '../../shared/text.ts'
import type { Publish } from '../../shared/updates.ts'
import { type Core, createCore } from '../core.ts'
import { electronHost } from './electron-host.ts'
import { logUncaughtErrors } from './error-log.ts'
import { installMenus } from './menus.ts'
import { notifyOfPending } from './notifications.ts'
import { createOutbox } from './outbox.ts'
import { handleQuitting } from './quitting.ts'

/** Servers start once the window has had the processor to itself for its first paint. */
const WARM_AFTER_MS = 300

export type Handle = (channel: unknown, input: unknown) => Promise<Response>

export function start(window: BrowserWindow, onOpenedBundle: (listener: (path: string) => void) => void): Handle {
  const outbox = createOutbox((updates) => window.isDestroyed() || window.webContents.send('updates', updates))
  const notify = notifyOfPending(window, (chatId) => void handle('chat.open', { chatId }))
  const publish: Publish = (update) => {
    outbox.publish(update)
    notify(update)
  }

  let core: Core | undefined
  let failure = ''
  try {
    core = createCore(electronHost(window, publish))
  } catch (error) {
    failure = messageOf(error)
  }
  logUncaughtErrors((text) => core?.mask(text) ?? text)
  handleQuitting(window, core)

  let isStarted = false
  const handle: Handle = async (channel, input) => {
    const response = core ? await core.handle(channel, input) : { error: failure }
    outbox.flush()
    if (channel === 'app.start' && !isStarted) {
      isStarted = true
      onOpenedBundle((path) => publish({ type: 'bundle-opened', path }))
      setTimeout(() => {
        installMenus(window, (command) => publish({ type: 'command', command }))
        core?.warm()
      }, WARM_AFTER_MS)
    }
    return response
  }
  return handle
}
