import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js'
import { makeCertificates, startProxy } from '../fixtures/company-network.ts'
import { startIssuer } from '../fixtures/issuer.ts'
import { startRemote } from '../fixtures/remote-server.ts'
import { call, lastUserText, reply, toolResults } from '../stand-in/index.ts'
import { expect, test as base, violationsIn } from './fixtures.ts'

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async own({}, provide) {
    const servers = []
    await provide(async (starting) => servers[servers.push(await starting) - 1])
    for (const server of servers) await server.stop()
  },
  /** The official everything server, over streamable HTTP. */
  async everything({ own, scratch }, provide) {
    const remote = await own(startRemote('legacy', { create: () => createEverything().server }))
    scratch.setServers({ everything: { url: remote.url } })
    await provide(remote)
  },
})

async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    expect(await violationsIn(page)).toEqual([])
  }
}

async function untilRunning({ page, button }, server) {
  await button('Servers').click()
  await expect(page.getByRole('listitem', { name: server })).toContainText('Running')
}

test('signs in after a closed tab, again in the chat when that lapses, and out', async ({ launch, api, own }) => {
  const remote = await own(startRemote())
  const issuer = await own(startIssuer(remote))
  const { page, button, send, decide, conversation, catchLinks } = await launch()
  const links = await catchLinks()
  async function finishInBrowser(count) {
    await expect.poll(links).toHaveLength(count)
    await fetch((await links()).at(-1))
  }

  await button('Servers').click()
  await button('Add server').click()
  await page.getByLabel('Name').fill('tracker')
  await page.getByLabel('Command or address').fill(remote.url)
  await button('Save').click()
  const row = page.getByRole('listitem', { name: 'tracker' })
  await button('Sign in', row).click()
  await expect.poll(links).toHaveLength(1)
  await expectAccessible(page)
  await button('Cancel', row).click()
  await expect(row).toContainText('not finished in the browser')
  await button('Sign in', row).click()
  await finishInBrowser(2)
  await button('This run only').click()
  await expect(row).toContainText('Running')

  api.script(reply(call('tracker__echo', { ticket: 7 })), reply('Found it.'))
  await button('New chat').click()
  await send('Look up ticket 7')
  issuer.revoke()
  await decide('tracker · echo')
  const panel = page.getByRole('dialog', { name: 'tracker needs a sign-in' })
  await expect(button('Sign in', panel)).toBeEnabled()
  await expectAccessible(page)
  await button('Sign in', panel).click()
  await finishInBrowser(3)
  await expect(conversation).toContainText('Found it.')
  expect(toolResults(api.requests[1])).toMatchObject([{ is_error: false, text: '{"ticket":7}' }])

  await button('Servers').click()
  await row.getByRole('link').click()
  await button('Sign out').click()
  await expect(button('Sign in')).toBeVisible()
})

test("sends the docs server's prompt and a document, by keyboard and with completions", async ({ launch, api }) => {
  const window = await launch()
  const { page, message, button, conversation } = window
  await untilRunning(window, 'docs')
  await button('New chat').click()
  await message.fill('/rev')
  await expect(page.getByRole('option')).toHaveText([/^\/review/])
  await message.press('Enter')
  await expect(page.getByRole('textbox', { name: 'name' })).toBeFocused()
  await page.keyboard.type('es')
  await expect(page.getByRole('option')).toHaveText(['estimate.md'])
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await expect(message).toHaveValue(/^Review estimate\.md\./)
  await expect(message).toBeFocused()

  await message.press('End')
  await page.keyboard.type(' @')
  await expect(page.getByRole('option', { name: /docs:\/\/\/\{name\}/ })).toBeVisible()
  await expectAccessible(page)
  await page.keyboard.type('{name')
  await page.keyboard.press('Enter')
  const dialog = page.getByRole('dialog', { name: 'docs · document' })
  await dialog.getByRole('option', { name: 'plan.md' }).click()
  await button('Preview').click()
  await expect(dialog).toContainText('# Plan')
  await expectAccessible(page)
  await button('Attach').click()
  await expect(dialog).toBeHidden()

  api.script(reply('Reviewed.'))
  await message.press('Enter')
  await expect(conversation).toContainText('Reviewed.')
  for (const words of ['Review estimate.md', 'Testing: two weeks', '# Plan']) {
    expect(lastUserText(api.requests[0])).toContain(words)
  }
})

test("browses the everything server's resources and prompts on its page", async ({ launch, everything }) => {
  const window = await launch()
  const { page, button, message } = window
  await untilRunning(window, 'everything')
  await page.getByRole('link', { name: /everything/ }).click()
  await page.getByRole('tab', { name: 'Resources' }).click()
  await expect(page.getByRole('list', { name: 'Resources' })).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: /^features\.md/ }).click()
  await expect(page.getByRole('dialog')).toContainText('Everything Server')
  await expect.poll(() => everything.received('resources/subscribe')).toHaveLength(1)
  await expectAccessible(page)
  await button('Close').click()

  await page.getByRole('tab', { name: 'Prompts' }).click()
  await page.getByRole('button', { name: /^\/completable-prompt/ }).click()
  await page.getByRole('option', { name: 'Engineering' }).click()
  await page.getByRole('textbox', { name: 'name' }).focus()
  await expect(page.getByRole('option')).toHaveText(['Alice', 'Bob', 'Charlie'])
  await expectAccessible(page)
  await page.getByRole('option', { name: 'Bob' }).click()
  await button('Use prompt').click()
  await expect(message).toHaveValue(/Bob.*Engineering/)
})

test("answers the everything server's form, and opens its address", async ({ launch, api, everything }) => {
  const url = `${everything.origin}/link?account=7`
  api.script(
    reply(call('everything__trigger-elicitation-request')),
    reply(call('everything__trigger-url-elicitation', { url, errorPath: true })),
    reply('Both answered.'),
  )
  const { page, button, send, decide, conversation, catchLinks } = await launch()
  const links = await catchLinks()
  const panel = page.getByRole('dialog', { name: 'everything asks you' })
  await send('Ask me')
  await decide('everything · trigger-elicitation-request')
  await button('Submit', panel).click()
  await expect(panel.getByRole('alert')).toHaveText('Fill in "String".')
  await expectAccessible(page)
  await panel.getByRole('textbox').first().fill('Some Name')
  await button('Submit', panel).click()

  await decide('everything · trigger-url-elicitation')
  expect(toolResults(api.requests[1])[0].text).toContain('Some Name')
  // This tool first refuses the call until a page of its own choice is visited.
  const first = 'https://modelcontextprotocol.io/'
  await expect(panel).toContainText(first)
  await expect(button('Decline', panel)).toBeEnabled()
  await expectAccessible(page)
  expect(await links()).toEqual([])
  await button('Open in the browser', panel).click()
  await expect(button('Continue', panel)).toBeEnabled()
  await expect.poll(links).toEqual([first])
  await expectAccessible(page)
  await button('Continue', panel).click()
  // Sent again, it asks for the address in its arguments.
  await button('Decline', page.getByRole('dialog').filter({ hasText: url })).click()
  await expect(conversation).toContainText('Both answered.')
  expect(toolResults(api.requests[2])[0].text).toMatch(/declined/i)
})

test("uses the system's certificates and proxy, and names a certificate that it does not trust", async ({
  launch,
  api,
  own,
  scratch,
}) => {
  test.skip(process.platform !== 'linux', 'Only on Linux do variables stand for the settings of the system.')
  const { authority, tls } = makeCertificates(scratch.root)
  const remote = await own(startRemote('modern', { tls }))
  scratch.setServers({ company: { url: remote.url } })
  const untrusting = await launch()
  await untrusting.button('Servers').click()
  await expect(untrusting.page.getByRole('alert')).toContainText(
    /certificate that this system does not trust.*authority/,
  )
  await expectAccessible(untrusting.page)
  await untrusting.quit()
  expect(remote.requests).toEqual([])

  const trusting = await launch({ env: { SSL_CERT_FILE: authority } })
  await untilRunning(trusting, 'company')
  await trusting.quit()

  const proxy = await own(startProxy([remote.url, api.url]))
  // Chromium sends nothing for loopback to a proxy, unless it is told to.
  const env = { SSL_CERT_FILE: authority, http_proxy: proxy.origin, https_proxy: proxy.origin, no_proxy: '<-loopback>' }
  api.script(reply(call('company__echo', { through: 'proxy' })), reply('It came through.'))
  const { send, decide, conversation } = await launch({ env })
  await send('Echo')
  await decide('company · echo')
  await expect(conversation).toContainText('It came through.')
  expect(toolResults(api.requests[1])[0].text).toBe('{"through":"proxy"}')
  expect(proxy.passed).toEqual(new Set([new URL(api.url).origin, remote.origin]))
})
