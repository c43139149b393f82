import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { filesOf, installedFiles, packBundle, zipBundle } from '../support/bundles.ts'
import { ELECTRON, FLAGS, windowVariables } from '../support/electron.ts'
import { ROOT } from '../support/scratch.ts'
import { expect, test, violationsIn } from './fixtures.ts'

const TOKEN = 'made-up-token-0123456789'
const dialogIn = (page) => page.getByRole('dialog', { name: 'Install a bundle' })

async function drop(page, path) {
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files: [path], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data })
}

const answerPicker = (app, path) =>
  app.evaluate(({ dialog }, chosen) => void (dialog.showOpenDialog = async () => ({ filePaths: [chosen] })), path)

test('a dropped bundle is installed, answers an approved call, is replaced and removed', async ({
  launch,
  scratch,
  api,
}) => {
  scratch.setServers({})
  scratch.write(join(scratch.data, 'settings.json'), JSON.stringify({ secretFallback: 'file' }))
  const { app, page, message, button, send, decide, conversation, quit } = await launch()
  const dialog = dialogIn(page)
  await expect(message).toBeVisible()
  await drop(page, packBundle(scratch))
  await expect(dialog).toContainText(
    /Greeter.*Example Tools.*checks no signature.*Says hello.*gatehouse-node.*index\.js/s,
  )
  await expect(dialog.getByRole('heading', { name: 'Greeter' })).toBeFocused()
  await button('Install').click()
  await expect(dialog.getByRole('alert')).toContainText('Enter a value for "Access token"')
  await dialog.getByRole('alert').hover()
  expect(await violationsIn(page)).toEqual([])

  await dialog.getByLabel('Access token').fill(TOKEN)
  await dialog.getByLabel('Greeting').fill('Howdy')
  await dialog.getByLabel('Loud').check()
  await answerPicker(app, '/picked')
  await button('Choose a folder…').click()
  await expect(dialog).toContainText(/\/picked --loud=true.*GREETING=Howdy.*TOKEN=\[secret hidden\]/s)
  await button('Install').click()
  await expect(page.getByRole('listitem', { name: 'greeter' })).toContainText('Running')
  expect(readFileSync(scratch.serversFile, 'utf8')).not.toContain(TOKEN)

  await answerPicker(app, packBundle(scratch, { version: '2.0.0' }))
  await button('More').click()
  await page.getByRole('menuitem', { name: 'Install a bundle…' }).click()
  await expect(dialog).toContainText('This replaces version 1.0.0')
  await expect(dialog.getByLabel('Greeting')).toHaveValue('Howdy')
  await button('Replace').click()
  await expect(dialog).toHaveCount(0)

  api.script(reply(call('greeter__greet')), reply('Greeted.'))
  await button('New chat').click()
  await send('Greet')
  await decide('greeter · greet')
  await expect(conversation).toContainText('Greeted.')
  expect(JSON.parse(toolResults(api.requests[1])[0].text)).toMatchObject({
    GREETING: 'Howdy',
    token: Buffer.from(TOKEN).toString('hex'),
    ELECTRON_RUN_AS_NODE: '1',
  })

  await button('Servers').click()
  await page.getByRole('listitem', { name: 'greeter' }).getByRole('button').last().click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await expect(button('Undo')).toBeVisible()
  await quit()
  expect(installedFiles(scratch)).toEqual([])
})

test('a bundle opens from the command line, from a second launch and by the event of macOS', async ({
  launch,
  scratch,
}) => {
  const named = (display_name) => zipBundle(scratch, filesOf({ display_name }))
  const { app, page, button } = await launch({ args: [named('At launch')] })
  await expect(dialogIn(page)).toContainText('At launch')
  await button('Cancel').click()

  const second = named('Second launch')
  const args = [ROOT, `--user-data-dir=${scratch.data}`, ...FLAGS, basename(second)]
  await once(spawn(ELECTRON, args, { cwd: join(second, '..'), env: windowVariables(scratch), stdio: 'ignore' }), 'exit')
  await expect(dialogIn(page)).toContainText('Second launch')

  const damaged = scratch.write(join(scratch.home, 'damaged.mcpb'), 'no zip')
  await app.evaluate(
    ({ app: electronApp }, path) => electronApp.emit('open-file', { preventDefault() {} }, path),
    damaged,
  )
  await expect(dialogIn(page).getByRole('alert')).toContainText('damaged.mcpb cannot be installed. It is damaged')
  expect(await violationsIn(page)).toEqual([])
  expect(installedFiles(scratch)).toEqual([])
})
