// A window under Playwright: the app's, or a floor's. Times are taken in the page, so the driver's delays are not in them.
import { setTimeout as sleep } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { ELECTRON, FLAGS, windowVariables } from '../../support/electron.ts'
import { ROOT } from '../../support/scratch.ts'
import { installProbe } from './probe.ts'
import { settle } from './processes.ts'
import { inTime, PATIENCE_MS, stop, until } from './waiting.ts'

export async function openWindow(folder, api, program = ROOT) {
  const app = await _electron.launch({
    executablePath: ELECTRON,
    args: [program, `--user-data-dir=${folder.data}`, ...FLAGS],
    cwd: folder.home,
    env: windowVariables(folder, api),
    timeout: PATIENCE_MS,
  })
  const child = app.process()
  try {
    return { ...(await drive(app, child.pid)), api, quit: () => stop(child), [Symbol.asyncDispose]: () => stop(child) }
  } catch (error) {
    await stop(child)
    throw error
  }
}

async function drive(app, pid) {
  app.context().setDefaultTimeout(PATIENCE_MS)
  const page = await app.firstWindow()
  const message = page.locator('[aria-label="Message"]')
  await message.waitFor()
  await page.evaluate(installProbe)
  const devTools = await app.context().newCDPSession(page)
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' })
  await settle(pid)

  /** A request of the window's own, for setting up. */
  async function request(channel, input?) {
    const response = await page.evaluate((call) => gatehouse.invoke(...call), [channel, input])
    if ('error' in response) throw new Error(response.error)
    return response.value
  }

  /** Acts, and gives the moment at which the sign was drawn, and how long that was after the first input. */
  async function timed(act, sign) {
    await page.evaluate((awaited) => {
      if (awaited.selector && probe.isThere(awaited)) throw new Error(`${awaited.selector} is there before its cause.`)
      Object.assign(probe, { inputAt: undefined, awaited: probe.shown(awaited) })
    }, sign)
    await act()
    const moments = page.evaluate(async () => [await probe.awaited, probe.inputAt])
    const [shownAt, inputAt] = await inTime(JSON.stringify(sign), moments)
    return { shownAt, ms: shownAt - inputAt }
  }

  return {
    app,
    page,
    pid,
    message,
    devTools,
    request,
    timed,
    /** In ms, from the input to the frame that shows the sign. */
    time: async (act, sign) => (await timed(act, sign)).ms,
    button: (name) => page.getByRole('button', { name, exact: true }),
    chatLink: (title) => page.locator('nav a', { hasText: title }),
    settle: () => settle(pid),

    /** Chromium's figures for the page. `TaskDuration` is the main thread's processor time, in seconds. */
    async metrics() {
      const { metrics } = await devTools.send('Performance.getMetrics')
      return Object.fromEntries(metrics.map(({ name, value }) => [name, value]))
    },

    /** Gives each key's delay until its frame. The pauses vary, so that keys fall on every part of a frame. */
    async type(text, random) {
      await page.evaluate(() => void (probe.keyDelays = []))
      for (const key of text) await Promise.all([page.keyboard.press(key), sleep(random.between(30, 70))])
      return page.evaluate(() => Promise.all(probe.keyDelays))
    },

    serversRunning: () =>
      until('the servers to run', async () => {
        const { servers } = await request('servers.list')
        const failed = servers.find(({ error }) => error)
        if (failed) throw new Error(`${failed.name}: ${failed.error}`)
        return servers.every(({ state }) => state === 'running')
      }),
  }
}
