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

  await choose('a', 'Edit')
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
  await expect(page.getByRole('tabpanel')).toContainText('"API_TOKEN":"[secret hidden]"')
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
