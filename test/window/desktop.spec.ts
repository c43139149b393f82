import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { execa } from 'execa'
import { call, reply } from '../stand-in/index.ts'
import { ELECTRON, FLAGS, windowVariables } from '../support/electron.ts'
import { png } from '../support/images.ts'
import { isAlive, ROOT } from '../support/scratch.ts'
import { expect, runInWindow, test } from './fixtures.ts'

async function enterKey({ page, button }, api, key = api.key) {
  await page.getByLabel('Base URL').fill(api.url)
  await page.getByLabel('API key').fill(key)
  await button('Check and save').click()
}

test('the first run checks the key, and with no keyring keeps it in a private file by choice', async ({
  launch,
  api,
  scratch,
}) => {
  // A .env in the current folder is not the app's to read.
  scratch.write(join(scratch.home, '.env'), `ANTHROPIC_API_KEY=${api.key}\nANTHROPIC_BASE_URL=${api.url}`)
  const first = await launch({ withKey: false })
  await enterKey(first, api, 'sk-wrong-key')
  await expect(first.page.getByRole('alert')).toContainText('The API key was refused')
  await expect(first.page.getByLabel('API key')).toHaveValue('sk-wrong-key')
  await enterKey(first, api)
  await first.button('Keep in a file').click()
  await first.page.getByRole('button', { name: /^Multiply 17 by 23/ }).click()
  await expect(first.message).toHaveValue(/^Multiply 17 by 23/)
  await first.quit()
  expect(statSync(join(scratch.data, 'secrets.json')).mode & 0o777).toBe(0o600)

  api.script(reply('Hello.'))
  const { page, app, send, conversation, button } = await launch({ withKey: false })
  await send('Private words')
  await expect(conversation).toContainText('Hello.')
  await button('Settings').click()
  await page.getByLabel('Step cap').fill('3')
  await button('Copy diagnostics').click()
  const clipboard = () => app.evaluate(({ clipboard }) => clipboard.readText())
  await expect.poll(clipboard).toContain('Secret storage: file')
  expect(await clipboard()).not.toMatch(/sk-|Private/)
  expect(JSON.parse(readFileSync(join(scratch.data, 'settings.json'), 'utf8'))).toMatchObject({ stepCap: 3 })
})

test('with a keyring, the key is encrypted and is there after a restart', async ({ launch, api, scratch }) => {
  const env = { ...scratch.variables(), XDG_RUNTIME_DIR: scratch.root }
  const bus = spawn('dbus-daemon', ['--session', '--print-address', `--address=unix:dir=${scratch.root}`], { env })
  const [address] = await once(createInterface(bus.stdout), 'line')
  const onBus = { ...env, DBUS_SESSION_BUS_ADDRESS: address }
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env: onBus })
  keyring.stdin.end('made-up password')
  try {
    const listNames = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames']
    await expect
      .poll(async () => (await execa('dbus-send', listNames, { env: onBus, extendEnv: false })).stdout)
      .toContain('org.freedesktop.secrets')
    const first = await launch({ withKey: false, env: onBus })
    await enterKey(first, api)
    await first.message.waitFor()
    await first.quit()
    expect(readFileSync(join(scratch.data, 'secrets.json'), 'utf8')).toMatch(/"sealed": "djEx/)

    api.script(reply('Hello.'))
    const second = await launch({ withKey: false, env: onBus })
    await second.send('Hi')
    await expect(second.conversation).toContainText('Hello.')
    await second.quit()
  } finally {
    keyring.kill()
    bus.kill()
  }
})

test('a second launch raises the first, and the window comes back at its size and zoom', async ({
  launch,
  scratch,
}) => {
  const first = await launch()
  await first.message.waitFor()
  await expect.poll(() => first.app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.length)).toBeGreaterThan(3)
  await first.app.evaluate(({ BrowserWindow, Menu }) => {
    const [window] = BrowserWindow.getAllWindows()
    const zoomIn = Menu.getApplicationMenu()
      .items.flatMap((item) => item.submenu.items)
      .find(({ role }) => role === 'zoomin')
    zoomIn.click(undefined, window, window.webContents)
    window.setSize(900, 650)
    window.hide()
  })
  await execa(ELECTRON, [ROOT, `--user-data-dir=${scratch.data}`, ...FLAGS], {
    env: windowVariables(scratch),
    extendEnv: false,
  })
  const look = ({ app }) =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map((window) => [
        window.isVisible(),
        ...window.getSize(),
        window.webContents.getZoomLevel(),
      ]),
    )
  await expect.poll(() => look(first)).toEqual([[true, 900, 650, 0.5]])
  await first.quit()
  const second = await launch()
  await second.message.waitFor()
  expect(await look(second)).toEqual([[true, 900, 650, 0.5]])
})

test('a crashed window reloads with its approval and its draft', async ({ launch, api }) => {
  api.script(reply(call('math__add', { a: 1, b: 2 })))
  const { app, page, send, approval, message, button } = await launch()
  await send('Add')
  await approval.waitFor()
  await message.fill('Half a thought')
  // Opening a chat saves the draft, so the crash need not wait for that.
  await button('New chat').click()
  await expect(message).toHaveValue('')
  await page.getByRole('link', { name: /^Add/ }).click()
  await approval.waitFor()
  await app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await reloaded
  })
  const seen = '[document.querySelector("[role=dialog]")?.ariaLabel, document.getElementById("message")?.value]'
  await expect.poll(() => runInWindow(app, seen)).toEqual(['Approve math · add', 'Half a thought'])
})

for (const signal of ['SIGTERM', 'SIGKILL']) {
  test(`closing the window during a call asks first, ${signal} does not, and no process is left`, async ({
    launch,
    api,
    scratch,
  }) => {
    const server = scratch.fixture({ tools: ['hang'], stubbornChild: true })
    scratch.setServers({ a: server })
    api.script(reply(call('a__hang', {})))
    const first = await launch()
    await first.send('Go')
    await first.decide('a · hang')
    await expect.poll(server.calls).toHaveLength(1)
    const question = await first.app.evaluate(
      ({ BrowserWindow, dialog }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (_window, { message }) => ({ response: 0, asked: resolve(message) })
          BrowserWindow.getAllWindows()[0].close()
        }),
    )
    expect(question).toBe('Quit while 1 call is running?')
    expect(server.pids().filter(isAlive)).toHaveLength(2)
    await first.quit(signal)
    await expect.poll(() => server.pids().filter(isAlive)).toEqual([])
    await expect((await launch()).conversation).toContainText('outcome unknown')
  })
}

test('data that cannot be opened is explained, and left as it is', async ({ launch, scratch }) => {
  const path = scratch.write(join(scratch.data, 'gatehouse.db'), 'This is no database. '.repeat(100))
  const { page, quit } = await launch()
  await expect(page.getByRole('alert')).toContainText(`${path} is damaged, and was left as it is.`)
  expect(await quit()).toBe(0)
  expect(readFileSync(path, 'utf8')).toBe('This is no database. '.repeat(100))
})

test('the app makes no request of its own', async ({ launch, api }) => {
  const asked = []
  const proxy = createServer(({ url, socket }) => asked.push(url) && socket.destroy())
  proxy.on('connect', ({ url, socket }) => asked.push(url) && socket.destroy())
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening')
  api.script(reply('Hello.'))
  const { page, send, conversation, quit } = await launch({
    args: [`--proxy-server=127.0.0.1:${proxy.address().port}`],
  })
  // An image is decoded in another session of Chromium.
  await page.locator('input[type=file]').setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: png(2, 2) })
  await page.getByRole('button', { name: /Remove a.png/ }).waitFor()
  await send('A mispeled word')
  await expect(conversation).toContainText('Hello.')
  await quit()
  proxy.close()
  expect(asked).toEqual([])
})
