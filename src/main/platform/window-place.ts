// Where the window was. It has a file of its own, because it is read before anything else is loaded.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow, type Rectangle, screen } from 'electron'

type Place = Partial<Rectangle> & { maximized?: boolean }

const path = (): string => join(app.getPath('userData'), 'window.json')

export function rememberedPlace(): Place {
  try {
    const { x, y, width, height, maximized } = JSON.parse(readFileSync(path(), 'utf8')) as Required<Place>
    // Its screen may have been unplugged.
    const area = screen.getDisplayMatching({ x, y, width, height }).workArea
    const isOnScreen = x + width > area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height
    return { width, height, maximized, ...(isOnScreen && { x, y }) }
  } catch {
    return {}
  }
}

export function rememberPlace(window: BrowserWindow): void {
  try {
    writeFileSync(path(), JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }))
  } catch {
    // The window opens at its usual size next time.
  }
}
