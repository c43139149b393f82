import { AxeBuilder } from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { startStandIn } from '../stand-in/index.ts'
import { launchApp } from '../support/electron.ts'
import { createScratch } from '../support/scratch.ts'

export { expect }

/** What axe finds wrong. What an app draws in its frame is its server's affair. */
export async function violationsIn(page) {
  const { violations } = await new AxeBuilder({ page }).options({ iframes: false }).setLegacyMode().analyze()
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`))
}

/** For use after a crash of the page or of a frame in it, which ends Playwright's own hold on the page. */
export const runInWindow = (app, script) =>
  app.evaluate(
    ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
    script,
  )

/** Every test fails on a request that the stand-in refused, and on an error that the page did not catch. */
export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async scratch({}, provide) {
    const scratch = createScratch()
    await provide(scratch)
    scratch.remove()
  },
  // oxlint-disable-next-line no-empty-pattern -- As above.
  async api({}, provide) {
    const api = await startStandIn()
    await provide(api)
    await api.close()
    expect(api.refusals).toEqual([])
  },
  async launch({ scratch, api }, provide) {
    const windows = []
    const errors = []
    await provide(async ({ withKey = true, ...options } = {}) => {
      const window = await launchApp(scratch, withKey ? api : undefined, options)
      window.page.on('pageerror', (error) => errors.push(error.stack))
      windows.push(window)
      return window
    })
    for (const window of windows) await window.quit()
    expect(errors).toEqual([])
  },
})
