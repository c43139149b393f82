import { flushCompileCache } from 'node:module'
import { app, type BrowserWindow, dialog } from 'electron'
import { count } from '../../shared/text.ts'
import type { Core } from '../core.ts'
import { rememberPlace } from './window-place.ts'

/** Closing the window, the menu and a signal all quit in the same way. Only the user is asked about running calls. */
export function handleQuitting(window: BrowserWindow, core: Core | undefined): void {
  let isQuitting = false

  async function quit(): Promise<void> {
    if (isQuitting) return
    isQuitting = true
    rememberPlace(window)
    // The window saves its draft as it unloads.
    await new Promise<void>((resolve) => {
      window.once('closed', () => resolve()).close()
      setTimeout(resolve, 1000)
    })
    try {
      await core?.close()
    } finally {
      flushCompileCache()
      app.exit(0)
    }
  }

  async function confirmAndQuit(): Promise<void> {
    const running = core?.runningCalls() ?? 0
    if (running > 0) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'warning',
        message: `Quit while ${count(running, 'call')} ${running === 1 ? 'is' : 'are'} running?`,
        detail: 'A call that is cut short may have taken effect in part. Its outcome will be marked as unknown.',
        buttons: ['Keep running', 'Quit'],
        defaultId: 0,
        cancelId: 0,
      })
      if (response === 0) return
    }
    await quit()
  }

  window.on('close', (event) => {
    if (isQuitting) return
    event.preventDefault()
    setImmediate(() => void confirmAndQuit())
  })
  app.on('before-quit', (event) => {
    event.preventDefault()
    if (!isQuitting) setImmediate(() => void confirmAndQuit())
  })
  // With no listener, Electron would quit before the servers are stopped.
  app.on('window-all-closed', () => {})
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void quit())
}
