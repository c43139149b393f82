// Visits the main screens, empty and overfull, in light and dark, narrow and wide. Each must pass axe, and fit its window.
// With SCREENSHOTS set to a folder, it also leaves a picture of each there.
import { join } from 'node:path'
import { call, reply, thinking } from '../stand-in/index.ts'
import { imageBlock, png } from '../support/images.ts'
import { officialServer } from '../support/scratch.ts'
import { expect, test, violationsIn } from './fixtures.ts'

const LOOKS = [
  { colorScheme: 'light', width: 1440, height: 900 },
  { colorScheme: 'dark', width: 720, height: 480 },
  ...(process.env.SCREENSHOTS
    ? [
        { colorScheme: 'dark', width: 1440, height: 900 },
        { colorScheme: 'light', width: 720, height: 480 },
      ]
    : []),
]

async function check(page, name) {
  for (const { colorScheme, ...size } of LOOKS) {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize(size)
    expect.soft(await violationsIn(page), `${name}, ${colorScheme}`).toEqual([])
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll('html, main, main > *, [role=log], [role=dialog], dialog')]
        .filter((part) => part.scrollWidth > part.clientWidth + 1)
        .map((part) => part.outerHTML.slice(0, 100)),
    )
    expect.soft(overflowing, `${name}, ${size.width} px`).toEqual([])
    expect.soft(await page.evaluate(() => document.documentElement.scrollHeight), `${name}, height`).toBe(size.height)
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${size.width}.png`) })
  }
}

test.describe.configure({ timeout: 300_000 })

test('first run and empty screens', async ({ launch, api, scratch }) => {
  scratch.setServers({})
  const { page, button, message } = await launch({ withKey: false })
  await page.getByLabel('Base URL').fill(api.url)
  await check(page, 'first-run')
  await page.getByLabel('API key').fill(api.key)
  await button('Check and save').click()
  await button('This run only').waitFor()
  await check(page, 'secret-storage')
  await button('This run only').click()
  await message.waitFor()
  await check(page, 'empty-chat')
  for (const name of ['Servers', 'Approvals', 'Settings']) {
    await button(name).click()
    await page.getByRole('heading', { name, level: 1 }).waitFor()
    await check(page, `empty-${name.toLowerCase()}`)
  }
  await page.keyboard.press('Control+/')
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor()
  await check(page, 'shortcuts')
})

const MARKDOWN = `## The plan

Here is **what I found**, with a [link](https://example.com/a) and \`inline code\`.

| Step | Owner | Done |
| --- | --- | --- |
| Design | 設計チーム | yes |

\`\`\`ts
export function total(weeks: number[]): number {
  return weeks.reduce((sum, week) => sum + week, 0) // ${'long '.repeat(30)}
}
\`\`\`

مرحبا بالعالم، هذه فقرة من اليمين إلى اليسار.`

test('chats and approvals', async ({ launch, api, scratch }) => {
  const { page, button, send, decide, approval, conversation, message } = await launch()
  await page.getByRole('button', { name: /^Multiply/ }).waitFor()
  await check(page, 'welcome')
  const edit = call('docs__edit_doc', {
    name: 'estimate.md',
    old_text: '- Testing: two weeks',
    new_text: '- Testing: four weeks',
  })
  const long = call('notes__save', { key: `a\u202Eb ${'long'.repeat(30)}`, value: 'A line of a note\n'.repeat(200) })
  api.script(
    reply(
      thinking('The estimate needs one edit.'),
      "I'll change it.",
      edit,
      long,
      call('docs__read_doc', { name: 'none.md' }),
    ),
    reply(MARKDOWN),
  )
  await send(`Change the testing period in the estimate ${'and keep everything else as it is, '.repeat(5)}`)
  await expect(button('Review all')).toBeEnabled()
  await check(page, 'approval')
  for (const [open, name, back] of [
    ['Always allow…', 'rule', 'Back'],
    ['Edit arguments', 'edit', 'Cancel'],
    ['Review all', 'batch', 'One at a time'],
  ]) {
    await button(open).click()
    await button(back).click({ trial: true })
    await check(page, `approval-${name}`)
    await button(back).click()
  }
  await decide('docs · edit_doc', 'Allow for this chat')
  await expect(approval).toContainText('U+202E')
  await check(page, 'approval-long')
  await decide('notes · save', 'Reject')
  await decide('docs · read_doc')
  await expect(conversation).toContainText('مرحبا')
  await check(page, 'chat')

  await conversation.getByText('docs · edit_doc').click()
  await conversation.getByText('Thinking').click()
  await page
    .locator('input[type=file]')
    .setInputFiles([
      scratch.write(join(scratch.home, 'notes.txt'), 'Notes'),
      scratch.write(join(scratch.home, 'grey.png'), png(300, 200)),
    ])
  await expect(page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')).toHaveCount(2)
  await message.fill('A draft\nof two lines')
  await page.getByRole('button', { name: /^\d+ tools/ }).click()
  await check(page, 'chat-open')
  await page.keyboard.press('Escape')
  api.script({ status: 401, type: 'authentication_error', message: 'invalid x-api-key' })
  await message.press('Enter')
  await button('Continue').waitFor()
  await button('Sonnet 5.6').click()
  await page.getByLabel('Search chats').fill('found')
  await check(page, 'chat-error')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Control+k')
  await page.getByRole('listbox').waitFor()
  await check(page, 'palette')
  await page.keyboard.press('Escape')

  await button('Approvals').click()
  await button('Revoke').waitFor()
  await check(page, 'rules')
  await button('New rule').click()
  await button('Add a condition').click()
  await check(page, 'rule-dialog')
  await button('Cancel').click()
  await page.getByRole('tab', { name: 'Record' }).click()
  await page.getByText('docs · edit_doc').click()
  await check(page, 'record')
})

test('servers', async ({ launch, scratch }) => {
  const result = { content: [{ type: 'text', text: 'A picture:' }, imageBlock(png(200, 80))] }
  const odd = scratch.fixture({
    tools: ['give', { name: 'broken', inputSchema: {} }],
    stderr: 'Listening on stdio',
    result,
  })
  const servers = {
    files: officialServer('filesystem', scratch.home),
    odd,
    [`missing ${'with a long name '.repeat(5)}`]: {
      command: 'no-such-command',
      args: ['--token', 'made-up-token-0123'],
    },
    off: { command: 'uvx', args: ['mcp-server-git'], disabled: true },
  }
  scratch.setServers(servers)
  const { page, button, decide } = await launch()
  await button('Servers').click()
  await expect(page.getByRole('listitem', { name: 'files' })).toContainText('Running')
  scratch.setServers({ ...servers, added: { command: 'sh', args: ['-c', 'echo hello'], env: { MODE: 'x' } } })
  await button('Confirm').waitFor()
  await check(page, 'servers')

  await button('Add server').click()
  await page.getByLabel('Command').fill('DEBUG=1 npx -y some-server "My Notes"')
  await button('Add a variable').click()
  await page.getByLabel('Variable 1').fill('API_TOKEN=abc')
  await page.getByText('Folder, env file').click()
  await check(page, 'server-form')
  await button('Cancel').click()
  await button('Import').click()
  await page
    .getByLabel('Paste a config')
    .fill('{"mcpServers": {"files": {"command": "npx", "args": ["-y", "other"], "autoApprove": ["x"]}, "none": {}}}')
  await page.getByText('is taken').waitFor()
  await check(page, 'import')
  await button('Cancel').click()

  await page.getByRole('link', { name: /^files/ }).click()
  await page.getByText('read_text_file', { exact: true }).click()
  await check(page, 'server-tools')
  await page.getByRole('tab', { name: 'Trace' }).click()
  await page.getByText('initialize', { exact: true }).first().click()
  await check(page, 'server-trace')
  await button('Back').click()
  await page.getByRole('link', { name: /^odd/ }).click()
  await page.getByText('give', { exact: true }).click()
  await button('Try it').click()
  await button('Allow once').click({ trial: true })
  await check(page, 'server-try')
  await decide('odd · give')
  await page.getByRole('img', { name: 'image' }).waitFor()
  await check(page, 'server-result')
  await page.getByRole('tab', { name: 'Log' }).click()
  await page.getByText('Listening on stdio').waitFor()
  await check(page, 'server-log')
})
