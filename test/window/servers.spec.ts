import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../support/scratch.ts'
import { expect, test } from './fixtures.ts'

const saved = (scratch) => JSON.parse(readFileSync(scratch.serversFile, 'utf8')).mcpServers

test('a broken server is diagnosed, mended, tried, renamed, duplicated and removed, with no key', async ({
  launch,
  scratch,
}) => {
  const server = scratch.fixture({
    tools: [{ name: 'env', inputSchema: { type: 'object', properties: { depth: { type: 'number' } } } }, 'echo'],
    stderr: 'Ready to serve',
  })
  scratch.setServers({ a: { ...server.config, env: { MODE: '${NOT_SET}' } } })
  const { page, button, decide } = await launch({ withKey: false })
  const row = (name) => page.getByRole('listitem', { name, exact: true })
  const choose = async (name, item) => {
    await button(`Actions for ${name}`).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await button('Servers').click()
  await expect(row('a')).toContainText('The variable NOT_SET is not set')

  await button('Edit', row('a')).click()
  await page.getByLabel('Name').fill('mended')
  await page.getByLabel('Value 1').fill('quick')
  await button('Add a variable').click()
  await page.getByLabel('Variable 2').fill('API_TOKEN=made-up-token-0123')
  await button('Save').click()
  await button('Keep in a file').click()
  await expect(row('mended')).toContainText('Running')
  expect(saved(scratch).mended.env).toEqual({ MODE: 'quick', API_TOKEN: expect.stringMatching(/^\$\{secret:/) })

  await page.getByRole('link', { name: /^mended/ }).click()
  await page.getByRole('switch', { name: 'Use echo' }).click()
  await page.getByText('env', { exact: true }).click()
  await page.getByLabel('depth').fill('3')
  await button('Try it').click()
  await decide('mended · env')
  await expect(page.getByText('"API_TOKEN":"[secret hidden]"')).toBeInViewport()
  expect(server.calls()).toEqual([{ name: 'env', args: { depth: 3 } }])
  await page.getByRole('tab', { name: 'Log' }).click()
  await expect(page.getByRole('list', { name: 'Log' })).toContainText('Ready to serve')
  await page.getByRole('tab', { name: 'Trace' }).click()
  await page.getByLabel('Search the trace').fill('tools/call')
  await expect(page.getByRole('list', { name: 'Trace' }).getByRole('listitem')).toHaveText([/"depth":3/, /\d+ ms$/])
  expect(await page.content()).not.toContain('made-up-token')

  await button('Back').click()
  await choose('mended', 'Duplicate')
  await button('Save').click()
  await expect(row('mended 2')).toContainText(/1 tool.*Running/)
  await page.getByRole('switch', { name: 'Use mended 2' }).click()
  await expect(row('mended 2')).toContainText('Off')
  await choose('mended', 'Remove')
  await expect(row('mended')).toHaveCount(0)
  await button('Undo').click()
  await expect(row('mended')).toBeVisible()
  expect(saved(scratch).mended.disabledTools).toEqual(['echo'])
})

test('servers are imported from a paste, a config on this computer and a chosen file', async ({ launch, scratch }) => {
  scratch.setServers({})
  const [pasted, found, chosen] = [scratch.fixture(), scratch.fixture(), scratch.fixture()]
  scratch.write(
    join(scratch.home, '.cursor/mcp.json'),
    `// Mine\n${JSON.stringify({ mcpServers: { found: found.config } })}`,
  )
  const utf16 = scratch.write(
    join(scratch.home, 'config.json'),
    Buffer.from(`\uFEFF${JSON.stringify({ mcpServers: { Zoé: chosen.config } })}`, 'utf16le'),
  )
  const { page, button } = await launch()
  const preview = page.getByRole('list', { name: 'Preview' })
  await button('Servers').click()

  await button('Import').click()
  await page.getByLabel('Paste a config').fill(readFileSync(join(ROOT, 'test/fixtures/configs/broken.json'), 'utf8'))
  await expect(page.getByRole('alert')).toContainText(/line 3.*doubled/is)
  await expect(button('Add servers')).toBeDisabled()
  await page.getByLabel('Paste a config').fill(`"pasted": ${JSON.stringify(pasted.config)},`)
  await expect(preview).toContainText(pasted.config.args[1])
  expect(pasted.pids()).toEqual([])
  await button('Add servers').click()

  await button('Import').click()
  await page.getByRole('button', { name: /^Cursor/ }).click()
  await button('Add servers').click()
  await button('Import').click()
  await page.locator('input[type=file]').setInputFiles(utf16)
  await button('Add servers').click()
  await expect(page.getByRole('list', { name: 'Servers' }).getByRole('listitem')).toHaveText([
    /^pasted.*Running/,
    /^found.*Running/,
    /^Zoé.*Running/,
  ])
})

test('the form hides secrets, keeps stored ones, forgets an old test, and is not lost to one key', async ({
  launch,
  scratch,
}) => {
  const env = { API_TOKEN: 'made-up-token-0123' }
  scratch.setServers({ a: { ...scratch.fixture().config, env } })
  const { app, page, button } = await launch()
  const form = page.getByRole('dialog')
  await button('Servers').click()
  await button('Actions for a').click()
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await expect(button('Keep as a secret')).toBeDisabled()
  await page.getByLabel('Value 1').fill('x')
  await page.keyboard.press('Backspace')
  await expect(page.getByLabel('Value 1')).toHaveAttribute('placeholder', /^Stored/)

  await page
    .getByLabel('Command')
    .fill('no-such-command --token one1 --api-key=two2 db://me:three3@localhost --port 80')
  await expect(page.getByRole('list', { name: 'How it is split' })).toContainText(
    /--token.*--api-key=.*@localhost--port80/,
  )
  await expect(page.getByRole('list', { name: 'How it is split' })).not.toContainText(/one1|two2|three3/)
  await button('Test').press('Enter')
  await expect(form.getByRole('alert')).toContainText('no-such-command')
  await expect(button('Test')).toBeFocused()
  await page.getByLabel('Command').fill('another')
  await expect(form.getByRole('alert')).toBeHidden()

  await app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.flatMap((item) => item.submenu.items)
      .find(({ label }) => label === 'Approvals')
      .click(),
  )
  await page.keyboard.press('Escape')
  await expect(form).toContainText('Press Escape again')
  await page.keyboard.press('Escape')
  await expect(form).toBeHidden()
  await expect(button('Actions for a')).toBeFocused()
})

test('an import cannot be added from an old preview, and keeps the values that were entered', async ({
  launch,
  scratch,
}) => {
  scratch.setServers({})
  const config = (name) =>
    JSON.stringify({
      inputs: [{ type: 'promptString', id: 'mode', description: 'Mode' }],
      servers: { [name]: { ...scratch.fixture().config, env: { MODE: '${input:mode}' } } },
    })
  const { page, button } = await launch()
  await button('Servers').click()
  await button('Import').click()
  await page.setViewportSize({ width: 720, height: 480 })
  await page.getByLabel('Paste a config').fill(config('old'))
  await expect(page.getByRole('list', { name: 'Preview' }).getByText('Command')).toBeInViewport()
  await page.getByLabel('Mode').fill('quick')
  // Within one task, so that the new preview cannot have come.
  const wasDisabled = await page.getByLabel('Paste a config').evaluate(async (box: HTMLTextAreaElement, text) => {
    box.focus()
    box.select()
    document.execCommand('insertText', false, text)
    await Promise.resolve()
    return box.form.querySelector<HTMLButtonElement>('[type=submit]').disabled
  }, config('new'))
  expect(wasDisabled).toBe(true)
  await button('Add servers').click()
  await expect.poll(() => saved(scratch)).toMatchObject({ new: { env: { MODE: 'quick' } } })
})

test('the log of a server that never stops writing stays live', async ({ launch, scratch }) => {
  const chatter = 'let n = 0; setInterval(() => console.error("Line", n++), 1)'
  scratch.setServers({ a: { command: process.execPath, args: ['-e', chatter] } })
  const { page, button } = await launch()
  await button('Servers').click()
  await page.getByRole('link', { name: /^a / }).click()
  await page.getByRole('tab', { name: 'Log' }).click()
  const last = page.getByRole('list', { name: 'Log' }).getByRole('listitem').last()
  await expect(last).toContainText('Line')
  await expect(last).not.toHaveText(await last.textContent())
})

test('a long list of tools comes a page at a time, in a chat too', async ({ launch, scratch }) => {
  scratch.setServers({ a: scratch.fixture({ tools: Array.from({ length: 150 }, (_, n) => `tool${n}`) }) })
  const { page, button } = await launch()
  await button('150 tools').click()
  await page.getByText('150 of 150').click()
  await expect(page.getByRole('switch', { name: /^Use tool/ })).toHaveCount(100)
  await button('Show more').click()
  await expect(page.getByRole('switch', { name: /^Use tool/ })).toHaveCount(150)
})

test('hundreds of servers are previewed a page at a time, and can all be unticked', async ({ launch, scratch }) => {
  scratch.setServers({})
  const entries = Array.from({ length: 250 }, (_, n) => [`s${n}`, { command: `server${n}`, disabled: true }])
  const { page, button } = await launch()
  await button('Servers').click()
  await button('Import').click()
  await page.getByLabel('Paste a config').fill(JSON.stringify({ mcpServers: Object.fromEntries(entries) }))
  await expect(page.getByRole('list', { name: 'Preview' }).getByRole('listitem')).toHaveCount(100)
  await page.getByLabel('All 250 servers').uncheck()
  await button('Show more').click()
  await page.getByLabel('Add s150').check()
  await button('Add servers').click()
  await expect.poll(() => Object.keys(saved(scratch))).toEqual(['s150'])
})
