import { app, Menu } from 'electron'
import { preferSecretService } from './platform/keyring.ts'
import { openWindow, raise } from './platform/window.ts'

function main(): void {
  // The window goes first: its process starts while the core loads.
  const window = openWindow()
  const started = import('./platform/start.ts').then(({ start }) => start(window))
  window.webContents.ipc.handle('request', async ({ senderFrame }, channel: unknown, input: unknown) => {
    if (senderFrame !== window.webContents.mainFrame) return { error: 'Only the window itself may make requests.' }
    return (await started)(channel, input)
  })
  app.on('second-instance', () => raise(window))
}

if (app.requestSingleInstanceLock()) {
  preferSecretService()
  // Spares building Electron's default menu. The app's own comes after the first paint.
  Menu.setApplicationMenu(null)
  void app.whenReady().then(main)
} else {
  app.exit(0)
}
