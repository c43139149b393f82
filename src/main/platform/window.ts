import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, shell } from 'electron'
import { isOpenable } from '../../shared/links.ts'
import { CHECKS_SPELLING } from './spelling.ts'
import { rememberedPlace } from './window-place.ts'

/** The built files: main, preload, renderer and servers. */
export const OUT = join(import.meta.dirname, '..')

/** Reloading a page that crashes again at once would only spin. */
const CRASH_LOOP_MS = 2000

export function openWindow(): BrowserWindow {
  const { maximized, ...bounds } = rememberedPlace()
  const window = new BrowserWindow({
    width: 1100,
    height: 760,
    ...bounds,
    minWidth: 720,
    minHeight: 480,
    title: 'Gatehouse',
    icon: join(OUT, '../resources/icon-128.png'),
    autoHideMenuBar: true,
    // The colour of the page, so that nothing flashes before it is drawn.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18181b' : '#ffffff',
    webPreferences: {
      preload: join(OUT, 'preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // So that an app's frame cannot take the keyboard while the user types elsewhere.
      enableBlinkFeatures: 'BlockingFocusWithoutUserActivation',
      spellcheck: CHECKS_SPELLING,
    },
  })
  if (maximized) window.maximize()

  const { webContents } = window
  const isGranted = (permission: string, isMainFrame: boolean): boolean =>
    isMainFrame && permission === 'clipboard-sanitized-write'
  webContents.session.setPermissionRequestHandler((_sender, permission, answer, { isMainFrame }) =>
    answer(isGranted(permission, isMainFrame)),
  )
  webContents.session.setPermissionCheckHandler((_sender, permission, _origin, { isMainFrame }) =>
    isGranted(permission, isMainFrame),
  )
  webContents.on('will-navigate', (event) => event.url !== webContents.getURL() && event.preventDefault())
  webContents.setWindowOpenHandler(({ url }) => {
    if (isOpenable(url)) void shell.openExternal(url)
    return { action: 'deny' }
  })

  let lastCrash = 0
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return
    const pause = Date.now() - lastCrash < CRASH_LOOP_MS ? CRASH_LOOP_MS : 0
    lastCrash = Date.now()
    setTimeout(() => window.isDestroyed() || webContents.reload(), pause)
  })

  const devServer = import.meta.env.DEV && !app.isPackaged ? process.env.ELECTRON_RENDERER_URL : undefined
  void (devServer ? window.loadURL(devServer) : window.loadFile(join(OUT, 'renderer/index.html')))
  return window
}

export function raise(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}
