import { join } from 'node:path'
import { _electron } from '@playwright/test'
import electron from 'electron'
import { ROOT } from './scratch.ts'

export const ELECTRON = electron as unknown as string
export const FLAGS = ['--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])]

/** A clean environment, with no way to the user's own session bus and keyring. */
export function windowVariables(scratch, api?) {
  const { DISPLAY, XAUTHORITY } = process.env
  return { ...scratch.variables(api), DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS: 'disabled:' }
}

/** The built app, in its real window. */
export async function launchApp(scratch, api?, { env = {}, args = [] } = {}) {
  const app = await _electron.launch({
    executablePath: ELECTRON,
    args: [join(ROOT, '.'), `--user-data-dir=${scratch.data}`, ...FLAGS, ...args],
    cwd: scratch.home,
    env: { ...windowVariables(scratch, api), ...env },
  })
  const page = await app.firstWindow()
  const child = app.process()
  const exited = new Promise((resolve) => child.once('exit', resolve))
  const button = (name, within = page) => within.getByRole('button', { name, exact: true })
  const message = page.getByRole('textbox', { name: 'Message', exact: true })

  return {
    app,
    page,
    button,
    message,
    exited,
    conversation: page.getByRole('log', { name: 'Conversation' }),
    approval: page.getByRole('dialog', { name: /^Approve / }),
    send: async (text) => {
      await message.fill(text)
      await message.press('Enter')
    },
    /** Waits for the dialog about this call, and presses one of its buttons. */
    decide: (call, choice = 'Allow once') =>
      button(choice, page.getByRole('dialog', { name: `Approve ${call}` })).click(),
    /** Answers the next native save dialog, which no test can reach. */
    saveTo: (filePath) =>
      app.evaluate(
        ({ dialog }, path) => void (dialog.showSaveDialog = async () => ({ canceled: false, filePath: path })),
        filePath,
      ),
    /** Collects the addresses that would go to the system's browser. */
    async catchLinks() {
      await app.evaluate(({ shell }) => {
        globalThis.openedLinks = []
        shell.openExternal = async (url) => void globalThis.openedLinks.push(url)
      })
      return () => app.evaluate(() => globalThis.openedLinks)
    },
    quit: async (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal)
      return exited
    },
  }
}
