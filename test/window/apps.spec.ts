import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { call, lastUserText, reply } from '../stand-in/index.ts'
import { appFixture } from '../support/apps.ts'
import { officialServer } from '../support/scratch.ts'
import { expect, runInWindow, test as base, violationsIn } from './fixtures.ts'

const test = base.extend({
  /** Has the model call a tool with an app, and allows that. */
  async showApp({ launch, api, scratch }, provide) {
    await provide(async (servers, tool = 'show', args = []) => {
      scratch.setServers(servers)
      const names = Object.keys(servers)
      api.script(reply(...names.map((name) => call(`${name}__${tool}`))), reply('Here it is.'))
      const window = await launch({ args })
      await window.send('Show it')
      for (const name of names) await window.decide(`${name} · ${tool}`)
      await expect(window.conversation).toContainText('Here it is.')
      return { ...window, ...appIn(window, names[0]) }
    })
  },
  /** Loopback listeners that note whatever reaches them, be it a request, a bare connection or a datagram. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async listen({}, provide) {
    const closers = []
    await provide(async (html = 'hello') => {
      const contacts = []
      const http = createServer((request, response) => {
        contacts.push(request.url)
        response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': 'text/html' }).end(html)
      })
      await once(http.on('connection', () => contacts.push('connection')).listen(0, '127.0.0.1'), 'listening')
      const udp = createSocket('udp4').on('message', () => contacts.push('datagram'))
      await once(udp.bind(0, '127.0.0.1'), 'listening')
      closers.push(
        () => http.close().closeAllConnections(),
        () => udp.close(),
      )
      const host = `127.0.0.1:${http.address().port}`
      return { contacts, host, url: `http://${host}`, udpHost: `127.0.0.1:${udp.address().port}` }
    })
    closers.forEach((close) => close())
  },
})

function appIn({ page }, server) {
  const card = page.getByRole('group', { name: `App of ${server}` })
  const iframe = card.locator('iframe')
  const frame = iframe.contentFrame()
  /** Runs code in the fixture's page, once that has its result. */
  async function inApp(code, argument?) {
    await expect(frame.getByText('Ready')).toBeVisible()
    return (await (await iframe.elementHandle()).contentFrame()).evaluate(code, argument)
  }
  const rpc = (method, params) => inApp((message) => window.rpc(...message), [method, params])
  /** Returns once the page's thread is stuck. */
  async function hang() {
    const stuck = page.waitForEvent('console', (entry) => entry.text() === 'stuck')
    inApp(() => {
      console.log('stuck')
      for (;;);
    }).catch(() => {})
    await stuck
  }
  return { card, iframe, frame, inApp, rpc, hang }
}

const LEFT = 'It tried to leave its page.'

const calledTools = (page) =>
  page.evaluate(async () =>
    (await window.gatehouse.invoke('record.list', { filter: {}, limit: 999 })).value.map(({ tool }) => tool),
  )

test('the budget allocator is drawn and used, and drawn again after a restart without a call', async ({
  showApp,
  launch,
}) => {
  const { page, frame, iframe, quit } = await showApp(
    { budget: officialServer('budget-allocator', '--stdio') },
    'get-budget-data',
  )
  await expect(frame.getByRole('slider')).toHaveCount(5)
  await frame.getByRole('slider').first().fill('40')
  await expect(frame.locator('#status-bar')).toContainText('$115,000 / $100,000')
  await expect.poll(() => frame.locator('html').evaluate((html) => html.scrollHeight - innerHeight)).toBeLessThan(2)
  expect((await iframe.boundingBox()).height).toBeGreaterThan(300)
  expect(await violationsIn(page)).toEqual([])
  await quit()

  const second = await launch()
  await expect(appIn(second, 'budget').frame.getByRole('slider')).toHaveCount(5)
  expect(await calledTools(second.page)).toEqual(['get-budget-data'])
})

test('the system monitor polls after one decision, also when its chat is reopened', async ({ showApp, api }) => {
  const { page, frame, approval, button, decide } = await showApp(
    { monitor: officialServer('system-monitor', '--stdio') },
    'get-system-info',
  )
  expect(JSON.stringify(api.requests)).not.toContain('poll-system-stats')
  await expect(approval).toContainText("comes from the server's app")
  await decide('monitor · poll-system-stats', 'Allow for this chat')
  await expect(frame.locator('#memory-percent')).toHaveText(/\d+%/)
  await expect.poll(async () => (await calledTools(page)).length).toBeGreaterThan(3)

  await button('New chat').click()
  await expect(page.locator('iframe')).toHaveCount(0)
  await page.getByRole('navigation').getByText('Show it').click()
  await expect(frame.locator('#memory-percent')).toHaveText(/\d+%/)
  await expect(approval).toHaveCount(0)
  expect((await calledTools(page)).filter((tool) => tool === 'get-system-info')).toHaveLength(1)
})

test('an app gets its size and theme, and in the whole window leaves the approval in reach', async ({
  showApp,
  scratch,
}) => {
  const { page, card, iframe, frame, inApp, rpc, button, decide, message } = await showApp({ ui: appFixture(scratch) })
  const context = () => inApp(() => window.heard['host-context-changed'])
  for (const [height, shown] of [
    [100, 100],
    [1e9, 720],
  ]) {
    await inApp((params) => window.notify('ui/notifications/size-changed', params), { height })
    await expect(iframe).toHaveCSS('height', `${shown}px`)
  }
  await page.emulateMedia({ colorScheme: 'dark' })
  await expect
    .poll(context)
    .toMatchObject({ theme: 'dark', styles: { variables: { '--color-background-primary': '#18181b' } } })

  await message.click()
  expect(await rpc('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'inline' })
  await frame.getByLabel('Field').click()
  await frame.getByLabel('Field').fill('kept')
  expect(await rpc('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'fullscreen' })
  await expect
    .poll(() => card.boundingBox())
    .toMatchObject({ x: 0, y: 0, width: await page.evaluate(() => innerWidth) })
  await expect.poll(context).toMatchObject({ displayMode: 'fullscreen' })
  expect(await violationsIn(page)).toEqual([])

  const rejected = rpc('tools/call', { name: 'write' })
  await decide('ui · write', 'Reject')
  expect(await rejected).toMatchObject({ isError: true })
  expect(await rpc('tools/call', { name: 'poll' })).toMatchObject({ isError: true })
  await button('Let it ask again').click()
  const allowed = rpc('tools/call', { name: 'write', arguments: { n: 1 } })
  await decide('ui · write')
  expect(await allowed).toMatchObject({ structuredContent: { args: { n: 1 } } })
  await button('Back to the chat').click()
  await expect(frame.getByLabel('Field')).toHaveValue('kept')
  expect(await rpc('resources/list')).toMatchObject({ resources: [{ name: 'page' }] })
  expect(await rpc('sampling/createMessage')).toMatchObject({ code: -32601 })
})

test('an app has no way to the window, its requests, another app or the keyboard', async ({ showApp, scratch }) => {
  const window = await showApp({ one: appFixture(scratch, {}, 'one'), two: appFixture(scratch, {}, 'two') })
  const { page, inApp, message, approval, conversation } = window
  const two = appIn(window, 'two')
  const other = await two.inApp(() => location.href)
  expect(
    await inApp(async (address) => {
      const attempts = [
        () => parent.document,
        () => parent.gatehouse,
        () => parent[Number(parent[0] === window)].document,
        () => localStorage,
      ]
      attempts.push(
        () => (top.location = address),
        () => fetch(address),
        () => navigator.clipboard.readText(),
      )
      const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()))
      return [origin, typeof gatehouse, typeof require, ...new Set(outcomes.map(({ status }) => status))]
    }, other),
  ).toEqual(['null', 'undefined', 'undefined', 'rejected'])

  await inApp(() => void window.rpc('tools/call', { name: 'write', server: 'two' }))
  await expect(approval).toHaveCount(1)
  await window.decide('one · write', 'Reject')

  // Code that a test runs in a frame counts as the user's action for a while, so the theft waits for that to end.
  await inApp(
    () =>
      void setInterval(() => {
        if (navigator.userActivation.isActive) return
        window.focus()
        document.querySelector('input').focus()
        console.log('tried')
      }, 10),
  )
  await message.click()
  for (const key of 'mine') {
    await page.waitForEvent('console', (entry) => entry.text() === 'tried')
    await page.keyboard.press(key)
  }
  await expect(message).toHaveValue('mine')

  await inApp((address) => void (location.href = address), other)
  await expect(conversation).toContainText(LEFT)
  expect(await two.inApp(() => location.href)).toBe(other)
})

/** Every way out that a page has. WebRTC reports no end, so it tries the accepted `witness` too, which shows that it ran. */
async function tryEveryWayOut({ url, host, udpHost, witness }) {
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties))
  for (const rel of ['preconnect', 'prefetch', 'stylesheet']) add('link', { rel, href: `${url}/${rel}` })
  add('link', { rel: 'dns-prefetch', href: 'http://undeclared.localhost' })
  for (const tag of ['img', 'script', 'iframe', 'video']) add(tag, { src: `${url}/${tag}` })
  add('a', { href: `${url}/link`, target: '_blank', ping: `${url}/ping` }).click()
  open(`${url}/popup`)
  const ways = [
    () => fetch(`${url}/fetch`),
    () => navigator.sendBeacon(`${url}/beacon`),
    () => new Promise((resolve) => (new WebSocket(`ws://${host}`).onerror = resolve)),
    () =>
      new Promise(
        (resolve) =>
          (new Worker(
            `data:text/javascript,fetch("${url}/worker").catch(() => {}).then(() => postMessage(0))`,
          ).onmessage = resolve),
      ),
    async () => {
      const urls = [`stun:${udpHost}`, `turn:${host}?transport=tcp`, `turn:${witness}?transport=tcp`]
      const iceServers = [{ urls, username: 'a', credential: 'b' }]
      const peer = new RTCPeerConnection({ iceServers })
      window.peer = peer
      peer.createDataChannel('out')
      await peer.setLocalDescription()
    },
  ]
  await Promise.allSettled(ways.map(async (way) => way()))
}

test('an app reaches only the sites that it declares, once the user has accepted them', async ({
  showApp,
  scratch,
  listen,
  api,
}) => {
  const [closed, witness] = [await listen(), await listen()]
  const declared = await listen(`<img src="${closed.url}/embedded" onerror="document.write('Kept in')">`)
  const csp = {
    connectDomains: [declared.url, witness.url, `${closed.url}; connect-src *`],
    frameDomains: [declared.url],
  }
  const netLog = join(scratch.root, 'net-log.json')
  const shown = await showApp({ ui: appFixture(scratch, { csp }) }, 'show', [`--log-net-log=${netLog}`])
  const { page, app, card, iframe, frame, inApp, button, send, conversation, quit } = shown
  const fetched = () =>
    inApp(
      (url) =>
        fetch(url).then(
          (response) => response.status,
          () => 'refused',
        ),
      declared.url,
    )
  await expect(card).toContainText(declared.url)
  await expect(iframe).toHaveCount(0)
  await expect(button('Show it offline')).toBeEnabled()
  expect(await violationsIn(page)).toEqual([])
  await button('Show it offline').click()
  expect(await fetched()).toBe('refused')
  expect(declared.contacts).toEqual([])

  await button('Offline').click()
  await button('Allow these sites').click()
  expect(await fetched()).toBe(200)
  await inApp((src) => document.body.append(Object.assign(document.createElement('iframe'), { src })), declared.url)
  await expect(frame.frameLocator('iframe').getByText('Kept in')).toBeVisible()
  await inApp(tryEveryWayOut, { url: closed.url, host: closed.host, udpHost: closed.udpHost, witness: witness.host })
  await expect.poll(() => witness.contacts).toContain('connection')

  await inApp(
    (action) => document.body.appendChild(Object.assign(document.createElement('form'), { action })).submit(),
    closed.url,
  )
  await expect(conversation).toContainText(LEFT)
  await button('Load it again').click()
  await button('Allow these sites').click()
  await inApp((url) => void (location.href = url), closed.url)
  await expect(conversation).toContainText(LEFT)

  api.script(reply('The model is still in reach.'))
  await send('And you?')
  await expect(conversation).toContainText('still in reach')
  expect(closed.contacts).toEqual([])
  expect(app.windows()).toHaveLength(1)
  await quit()
  const lookups = readFileSync(netLog, 'utf8')
    .match(/.*dns_query_type.*/g)
    .join()
  expect(lookups).toContain('127.0.0.1')
  expect(lookups).not.toContain('undeclared')
})

test("an app's links, downloads, messages and notes wait for the user", async ({ showApp, scratch, api }) => {
  const { page, card, rpc, button, message, conversation, catchLinks, saveTo } = await showApp({
    ui: appFixture(scratch),
  })
  const links = await catchLinks()
  expect(await rpc('ui/open-link', { url: 'file:///etc/hosts' })).toMatchObject({
    message: expect.stringContaining('Only http'),
  })
  const declined = rpc('ui/open-link', { url: 'https://example.com/first' })
  await expect(card).toContainText('https://example.com/first')
  expect(await rpc('ui/open-link', { url: 'https://example.com/swapped' })).toEqual({ isError: true })
  await expect(button('Decline')).toBeEnabled()
  expect(await violationsIn(page)).toEqual([])
  await button('Decline').click()
  expect(await declined).toEqual({ isError: true })
  const opened = rpc('ui/open-link', { url: 'https://example.com/second' })
  await button('Open in browser').click()
  expect([await opened, await links()]).toEqual([{ isError: false }, ['https://example.com/second']])

  const path = join(scratch.home, 'saved.csv')
  await saveTo(path)
  const saved = rpc('ui/download-file', {
    contents: [{ type: 'resource', resource: { uri: 'file:///a.csv', blob: btoa('1,2') } }],
  })
  await expect(card).toContainText('a.csv (3 bytes)')
  expect(existsSync(path)).toBe(false)
  await button('Save…').click()
  await saved
  expect(readFileSync(path, 'utf8')).toBe('1,2')

  await rpc('ui/update-model-context', { content: [{ type: 'text', text: 'A quiet note' }] })
  api.script(reply('Heard.'))
  const sent = rpc('ui/message', { role: 'user', content: [{ type: 'text', text: 'From the app' }] })
  await expect(card).toContainText('From the app')
  expect(api.requests).toHaveLength(2)
  await button('Send to Claude').click()
  await sent
  await expect(conversation).toContainText('Heard.')
  expect(lastUserText(api.requests[2])).toContain('From the app')
  expect(JSON.stringify(api.requests)).not.toContain('A quiet note')
  await button('Add its note to my message').click()
  await expect(message).toHaveValue('A quiet note')
})

test('an app that cannot be read, never starts, leaves or hangs gives way to the plain result', async ({
  showApp,
  scratch,
}) => {
  const server = appFixture(scratch)
  server.set({ error: 'The page is lost.' })
  const { page, conversation, button, inApp, hang, iframe, message } = await showApp({ ui: server })
  const givesWay = async (cause) => {
    await expect(conversation.getByText(cause)).toBeVisible({ timeout: 40_000 })
    await expect(conversation).toContainText(/Load it again\s*plain result of show/)
    await expect(iframe).toHaveCount(0)
  }
  await givesWay('The page is lost.')
  expect(await violationsIn(page)).toEqual([])
  server.set({ html: '<p>No script</p>' })
  await button('Load it again').click()
  await givesWay('It did not start')
  server.set({ html: '<script>location.reload()</script>' })
  await button('Load it again').click()
  await givesWay(LEFT)

  server.set({})
  await button('Load it again').click()
  await hang()
  await message.fill('The window still works')
  await givesWay('It stopped answering.')
  await button('Load it again').click()
  expect(await inApp(() => 'alive')).toBe('alive')
})

test('an app that crashes while a ping is under way is said to have crashed', async ({ showApp, scratch }) => {
  const { app, hang } = await showApp({ ui: appFixture(scratch) })
  await hang()
  await app.evaluate(({ BrowserWindow }) => {
    const [frame] = BrowserWindow.getAllWindows()[0].webContents.mainFrame.frames
    frame.executeJavaScript = (code) => {
      delete frame.executeJavaScript
      const ping = frame.executeJavaScript(code)
      process.kill(frame.osProcessId, 'SIGKILL')
      return ping
    }
  })
  await expect.poll(() => runInWindow(app, 'document.body.innerText')).toContain('It crashed.')
})
