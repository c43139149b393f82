// Gives apps' pages to the frames of the window, and keeps each frame where it was put.
import { randomUUID } from 'node:crypto'
import type { BrowserWindow, WebFrameMain } from 'electron'
import { APP_SCHEME, originsIn } from '../../shared/apps.ts'
import { contentPolicy, isAmong } from '../apps/domains.ts'
import type { AppPage, ServeApp } from '../apps/frames.ts'
import { fenceNetwork } from './app-fence.ts'

interface FramedPage extends AppPage {
  frameId?: number
  isServed?: boolean
  hasTriedToLeave?: boolean
}

export async function prepareAppFrames({ webContents }: BrowserWindow): Promise<ServeApp> {
  const { session } = webContents
  /** By address. A page belongs to the first frame that goes there, whatever that frame later says its address is. */
  const pages = new Map<string, FramedPage>()
  const openFence = await fenceNetwork(webContents)
  const fitFence = (): Promise<void> => openFence([...pages.values()].flatMap(({ domains }) => originsIn(domains)))

  const pageIn = (frame: WebFrameMain): FramedPage | undefined =>
    [...pages.values()].find(({ frameId }) => frameId === frame.frameTreeNodeId)
  const pageAround = (frame: WebFrameMain | null | undefined): AppPage | undefined =>
    frame ? (pageIn(frame) ?? pageAround(frame.parent)) : undefined

  // Unlike the next event, this one also comes for what a content policy refuses, and for about:blank.
  webContents.on('did-start-navigation', ({ frame, isSameDocument }) => {
    const page = frame && pageIn(frame)
    if (page && !isSameDocument) page.hasTriedToLeave = true
  })
  webContents.on('will-frame-navigate', (event) => {
    const { frame, url, isMainFrame } = event
    if (isMainFrame) return
    const page = pages.get(url)
    if (frame?.parent !== webContents.mainFrame) {
      if (!isAmong(pageAround(frame)?.domains.frameDomains ?? [], url)) event.preventDefault()
    } else if (page && page.frameId === undefined && !pageAround(frame)) page.frameId = frame.frameTreeNodeId
    else event.preventDefault()
  })
  webContents.on('did-navigate', () => pages.forEach(({ onGone }) => onGone()))

  // A site that an app embeds has a policy of its own, but gets no further than the app.
  session.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, ({ frame, url }, answer) => {
    const page = pageAround(frame)
    answer({ cancel: page !== undefined && !isAmong(originsIn(page.domains), url) })
  })

  session.protocol.handle(APP_SCHEME, ({ url }) => {
    const page = pages.get(url)
    if (!page || page.isServed) return new Response(null, { status: 404 })
    page.isServed = true
    const headers = {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Security-Policy': contentPolicy(page.domains),
      'Cache-Control': 'no-store',
    }
    return new Response(page.html, { headers })
  })

  return async (page) => {
    // A host of its own gets the page a process of its own, so it cannot hang the window or another app.
    const url = `${APP_SCHEME}://${randomUUID()}/`
    pages.set(url, { ...page })
    await fitFence()
    return {
      url,
      async ping() {
        const { frameId, hasTriedToLeave } = pages.get(url) ?? {}
        if (hasTriedToLeave) throw new Error('It tried to leave its page.')
        const frame = webContents.mainFrame.frames.find(({ frameTreeNodeId }) => frameTreeNodeId === frameId)
        await frame?.executeJavaScript('0').catch(() => Promise.reject(new Error('It crashed.')))
      },
      close() {
        if (pages.delete(url)) void fitFence()
      },
    }
  }
}
