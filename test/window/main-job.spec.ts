import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { joinCommandLine } from '../../src/shared/command-line.ts'
import { call, reply, thinking, toolResults } from '../stand-in/index.ts'
import { officialServer } from '../support/scratch.ts'
import { expect, test } from './fixtures.ts'

const echoResult = (request) => reply(`The tool said: ${toolResults(request)[0].text}`)

test('multiplies and saves with two approvals, and recalls the note after a restart', async ({ launch, api }) => {
  api.script(
    reply(thinking('Multiply first.'), call('math__multiply', { a: 17, b: 23 })),
    (request) => reply(call('notes__save', { key: 'magic', value: toolResults(request)[0].text })),
    reply('Saved.'),
  )
  const first = await launch()
  await first.send("Multiply 17 by 23, then save the answer under the key 'magic'")
  await expect(first.approval).toContainText('Multiply two numbers')
  await expect(first.approval).toContainText(/a\s*17.*b\s*23/s)
  await first.decide('math · multiply')
  await first.decide('notes · save')
  await expect(first.conversation).toContainText('Saved.')
  expect(await first.quit()).toBe(0)

  api.script(reply(call('notes__recall', { key: 'magic' })), echoResult)
  const second = await launch()
  await expect(second.conversation).toContainText(/math · multiply.*allowed once, \d+ ms/)
  await second.send('Recall magic')
  await second.decide('notes · recall')
  await expect(second.conversation).toContainText('The tool said: 391')
})

test('edits a document and reads it back, and a missing one reaches the model as an error', async ({ launch, api }) => {
  api.script(
    reply(
      call('docs__edit_doc', { name: 'estimate.md', old_text: 'Testing: two weeks', new_text: 'Testing: four weeks' }),
    ),
    reply(call('docs__read_doc', { name: 'estimate.md' })),
    reply(call('docs__read_doc', { name: 'budget.md' })),
    reply('There is no budget.'),
  )
  const window = await launch()
  await window.send('Change the testing period in the estimate to four weeks and show me')
  await expect(window.approval).toContainText('− Testing: two weeks')
  await expect(window.approval).toContainText('+ Testing: four weeks')
  await window.decide('docs · edit_doc')
  await window.decide('docs · read_doc', 'Allow for this chat')
  await expect(window.conversation).toContainText('There is no budget.')
  expect(toolResults(api.requests[2])).toMatchObject([
    { is_error: false, text: expect.stringContaining('Testing: four weeks') },
  ])
  expect(toolResults(api.requests[3])).toMatchObject([
    { is_error: true, text: expect.stringContaining('no document named "budget.md"') },
  ])
})

test('the official filesystem server, added in the window, writes a file only after Allow', async ({
  launch,
  api,
  scratch,
}) => {
  const folder = join(scratch.home, 'My Files')
  mkdirSync(folder)
  const path = join(folder, 'hello.txt')
  const { command, args } = officialServer('filesystem', folder)
  const { page, button, send, decide, approval, conversation } = await launch()

  await button('Servers').click()
  await button('Add server').click()
  await page.getByLabel('Name').fill('files')
  await page.getByLabel('Command').fill(joinCommandLine([command, ...args]))
  await expect(page.getByRole('list', { name: 'How it is split' }).getByRole('listitem')).toHaveText([command, ...args])
  await button('Test').click()
  await expect(page.getByText(/It works: \d+ tools/)).toBeVisible()
  await button('Save').click()
  await expect(page.getByRole('listitem', { name: 'files' })).toContainText('Running')

  const write = () => reply(call('files__write_file', { path, content: 'Hello\n' }))
  api.script(write(), write(), reply('Written.'))
  await button('New chat').click()
  await send('Write hello.txt')
  await approval.getByLabel('Tell Claude why not').fill('Not yet')
  expect(existsSync(path)).toBe(false)
  await decide('files · write_file', 'Reject')
  await expect(conversation).toContainText(/rejected.*waiting for you/)
  expect(toolResults(api.requests[1])).toMatchObject([{ is_error: true, text: expect.stringContaining('Not yet') }])
  expect(existsSync(path)).toBe(false)
  await decide('files · write_file')
  await expect(conversation).toContainText('Written.')
  expect(readFileSync(path, 'utf8')).toBe('Hello\n')
})
