import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { app, Menu, protocol } from 'electron'
import { APP_SCHEME } from '../shared/apps.ts'
import { watchOpenedBundles } from './platform/app-files.ts'
import { preferSecretService } from './platform/keyring.ts'
import { preventDictionaryDownloads } from './platform/spelling.ts'
import type { Handle } from './platform/start.ts'
import { openWindow, raise } from './platform/window.ts'

function main(onOpenedBundle: ReturnType<typeof watchOpenedBundles>): void {
  const window = openWindow()
  let started: Promise<Handle> | undefined
  window.webContents.ipc.handle('request', async ({ senderFrame }, channel: unknown, input: unknown) => {
    if (senderFrame !== window.webContents.mainFrame) return { error: 'Only the window itself may make requests.' }
    // Not before the page's first request: this process also serves the page, and would hold it up.
    started ??= import('./platform/start.ts').then(({ start }) => start(window, onOpenedBundle))
    return (await started)(channel, input)
  })
  app.on('second-instance', () => raise(window))
}

if (app.requestSingleInstanceLock()) {
  preferSecretService()
  preventDictionaryDownloads()
  enableCompileCache(join(app.getPath('userData'), 'Compile Cache'))

  // Spares building Electron's default menu. The app's own comes after the first paint.
  Menu.setApplicationMenu(null)
  protocol.registerSchemesAsPrivileged([{ scheme: APP_SCHEME, privileges: { standard: true, secure: true } }])
  // No content policy or proxy stops a `dns-prefetch` link, and a name that is looked up can carry data away.
  app.commandLine.appendSwitch('blink-settings', 'dnsPrefetchingEnabled=false')
  const onOpenedBundle = watchOpenedBundles()
  void app.whenReady().then(() => main(onOpenedBundle))
} else {
  app.exit(0)
}
