import { test as base, expect } from '@playwright/test'
import { startStandIn } from '../stand-in/index.ts'
import { launchApp } from '../support/electron.ts'
import { createScratch } from '../support/scratch.ts'

export { expect }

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
