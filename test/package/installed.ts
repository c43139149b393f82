// Drives an installed app as a user's script could: through the debugging port, since the inspector's fuse is off.
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { execa } from 'execa'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { expect, test as base } from '../window/fixtures.ts'

export { expect }

export const test = base.extend({
  // oxlint-disable-next-line no-unused-vars -- Naming them makes every app end before they are taken away.
  async open({ scratch, api }, provide) {
    const apps = []
    await provide(async (command, args, options) => {
      const child = execa(command, [...args, '--disable-gpu', '--remote-debugging-port=0'], {
        ...options,
        extendEnv: false,
        reject: false,
      })
      const quit = () => (child.kill('SIGTERM'), child)
      apps.push({ quit })
      const browser = await chromium.connectOverCDP(await debuggingAddress(child))
      const [context] = browser.contexts()
      const page = context.pages()[0] ?? (await context.waitForEvent('page'))
      page.setDefaultTimeout(60_000)
      return { browser, page, quit, pid: child.pid }
    })
    for (const app of apps) await app.quit()
  },
})

function debuggingAddress(child) {
  return new Promise((resolve, reject) => {
    let said = ''
    child.stderr.on('data', (chunk) => {
      said += chunk
      const address = /DevTools listening on (\S+)\n/.exec(said)?.[1]
      if (address) resolve(address)
    })
    void child.then(({ message }) => reject(new Error(`The app ended before it opened. ${message ?? said}`)))
  })
}

async function send(page, text) {
  const message = page.getByRole('textbox', { name: 'Message', exact: true })
  await message.fill(text)
  await message.press('Enter')
}

const allow = (page, name) =>
  page
    .getByRole('dialog', { name: `Approve ${name}` })
    .getByRole('button', { name: 'Allow once', exact: true })
    .click()

const conversation = (page) => page.getByRole('log', { name: 'Conversation' })
const echoResult = (request) => reply(`The tool said: ${toolResults(request)[0].text}`)

export async function multiplyAndSave({ page }, api, data) {
  api.script(
    reply(call('math__multiply', { a: 17, b: 23 })),
    (request) => reply(call('notes__save', { key: 'magic', value: toolResults(request)[0].text })),
    reply('Saved.'),
  )
  await send(page, "Multiply 17 by 23, then save the answer under the key 'magic'")
  await allow(page, 'math · multiply')
  await allow(page, 'notes · save')
  await expect(conversation(page)).toContainText('Saved.')
  expect(readFileSync(join(data, 'notes.json'), 'utf8')).toContain('391')
}

export async function recall({ page }, api) {
  api.script(reply(call('notes__recall', { key: 'magic' })), echoResult)
  await expect(conversation(page)).toContainText('Saved.')
  await send(page, 'Recall magic')
  await allow(page, 'notes · recall')
  await expect(conversation(page)).toContainText('The tool said: 391')
}

/** A folder to start in, whose `.env` names a model that the stand-in refuses. */
export function folderWithEnvFile(scratch) {
  const folder = join(scratch.root, 'some project')
  mkdirSync(folder)
  scratch.write(join(folder, '.env'), 'ANTHROPIC_MODEL=from-the-current-folder\n')
  return folder
}
