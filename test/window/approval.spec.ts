import { join } from 'node:path'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { expect, test } from './fixtures.ts'

const SCHEMA = {
  type: 'object',
  properties: { path: { type: 'string', description: 'Where to write.' }, count: { type: 'integer' } },
}

/** One server `a` with the tool `echo`, and a window in which the model has asked for these steps. */
async function begin({ launch, api, scratch }, steps, config = {}) {
  const server = scratch.fixture({ tools: [{ name: 'echo', inputSchema: SCHEMA }] })
  scratch.setServers({ a: { ...server.config, ...config } })
  api.script(...steps.map((step) => reply(...step.map((args) => call('a__echo', args)))), reply('Done.'))
  const window = await launch()
  return { ...window, server, ran: () => server.calls().map(({ args }) => args) }
}

test('the dialog takes no keystroke, starts disabled, and can be answered from the keyboard', async ({
  launch,
  api,
  scratch,
}) => {
  const { page, send, message, approval, button, conversation, ran } = await begin({ launch, api, scratch }, [
    [{ count: 1 }],
    [{ count: 2 }],
  ])
  await message.waitFor()
  const atFirstSight = page.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver(() => {
          const buttons = [...document.querySelectorAll<HTMLButtonElement>('[role=dialog] button')].filter(
            ({ textContent }) => textContent,
          )
          if (buttons.length > 0) resolve(buttons.every(({ disabled }) => disabled))
        }).observe(document.body, { childList: true, subtree: true })
      }),
  )
  await send('Go')
  expect(await atFirstSight).toBe(true)
  await expect(button('Allow once')).toBeEnabled()
  await page.keyboard.type('y n a ')
  await expect(message).toHaveValue('y n a ')
  expect(ran()).toEqual([])

  await page.keyboard.press('Control+Shift+y')
  await expect(approval).toContainText(/count\s*2/)
  await expect(button('Reject')).toBeEnabled()
  await page.keyboard.press('Control+j')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Enough')
  await page.keyboard.press('Enter')
  await expect(conversation).toContainText('Done.')
  await expect(message).toBeFocused()
  expect(ran()).toEqual([{ count: 1 }])
  expect(toolResults(api.requests[2])[0].text).toContain('Enough')
})

test('every line, type and invisible character is shown, in 1 MB too', async ({ launch, api, scratch }) => {
  const sql = Array.from({ length: 200 }, (_, n) => `SELECT ${n};`).join('\n')
  const args = {
    statements: [sql],
    quoted: 'false',
    bare: false,
    path: 'a\u200Bb\u202Ec',
    large: `${'word '.repeat(200_000)}THE END`,
  }
  const { send, approval, decide, ran } = await begin({ launch, api, scratch }, [[args]])
  await send('Go')
  await expect(approval).toContainText('Scroll to see the rest')
  const shown = await approval.textContent()
  for (const part of [sql, 'quoted"false"', 'barefalse boolean', 'a‹U+200B›b‹U+202E›c', 'Where to write.', 'THE END'])
    expect(shown).toContain(part)
  await decide('a · echo')
  await expect.poll(ran).toEqual([args])
})

test('a write is shown as a diff against the file, and its arguments can be edited', async ({
  launch,
  api,
  scratch,
}) => {
  const path = scratch.write(join(scratch.home, 'list.txt'), `${'fruit\n'.repeat(8)}milk\nbread\n`)
  const args = {
    path,
    content: `${'fruit\n'.repeat(8)}milk\neggs\n`,
    count: 1,
    edits: [{ oldText: 'tea', newText: 'coffee' }],
    crlf: 'a\r\nb',
  }
  const { send, approval, decide, button, ran } = await begin({ launch, api, scratch }, [[args]])
  await send('Go')
  await expect(approval).toContainText(/this\.6 unchanged lines\s+fruit\s+fruit\s+milk− bread\+ eggs.*− tea\+ coffee/s)
  for (const count of ['1.5', '2']) {
    await button('Edit arguments').click()
    await approval.getByLabel('count').fill(count)
    await button('Use these arguments').click()
    await decide('a · echo')
    if (count === '1.5') await expect(approval.getByRole('alert')).toContainText('integer')
  }
  await expect.poll(ran).toEqual([{ ...args, count: 2 }])
})

test('several calls are reviewed together, and a dialog that fills the window does so in each view', async ({
  launch,
  api,
  scratch,
}) => {
  const { send, approval, button, conversation, ran } = await begin({ launch, api, scratch }, [
    [{ count: 1 }, { count: 2 }],
    [{ count: 3 }, { count: 4 }],
  ])
  await send('Go')
  await expect(approval).toContainText('1 of 2')
  await button('Fill the window').click()
  const full = await approval.boundingBox()
  for (const view of ['Edit arguments', 'Cancel', 'Always allow…', 'Back', 'Review all']) {
    await button(view).click()
    expect(await approval.boundingBox()).toEqual(full)
  }
  await expect(approval).toContainText(/count1.*count2/)
  await button('Allow all').click()
  await button('Review all').click()
  await expect(button('Fill the window')).toBeVisible()
  await button('Reject all').click()
  await expect(conversation).toContainText('Done.')
  expect(ran()).toEqual([{ count: 1 }, { count: 2 }])
})

test('a rule is widened from a call, counted, found in the record and revoked', async ({ launch, api, scratch }) => {
  const inside = (name) => ({ path: join(scratch.home, 'work', name) })
  const { page, send, approval, decide, button, conversation, ran } = await begin({ launch, api, scratch }, [
    [inside('a')],
    [inside('b')],
    [inside('../c')],
  ])
  await send('Go')
  await decide('a · echo', 'Always allow…')
  await expect(approval).toContainText('Allow echo on a when path is "')
  await approval.getByLabel('Test for path').selectOption('in-folder')
  await expect(approval).toContainText(`when path is inside ${scratch.home}/work and there is no other argument.`)
  await button('Save rule and allow').click()
  await decide('a · echo', 'Block…')
  await button('Save rule and block').click()
  await expect(conversation).toContainText(/always allowed.*allowed by a rule.*rejected.*Done/s)
  expect(ran()).toEqual([inside('a'), inside('b')])

  await button('Approvals').click()
  const rules = page.getByRole('list', { name: 'Rules' }).getByRole('listitem')
  await expect(rules).toContainText([/^Block echo.*Used 0 times/, /^Allow echo.*Used 1 time/])
  await button('Edit', rules.first()).click()
  await button('Any arguments').click()
  await button('Save rule').click()
  await expect(rules.filter({ hasText: 'Block' })).toContainText('Block echo on a.')
  await button('Revoke', rules.filter({ hasText: 'Allow' })).click()
  await expect(rules).toHaveCount(1)
  await expect(button('Edit')).toBeFocused()
  await button('Revoke').click()
  await expect(page.getByRole('heading', { name: 'Approvals' })).toBeFocused()
  // Only the block can be brought back.
  await button('Undo').click()
  await expect(rules).toHaveText([/^Block echo on a\./])
  await page.getByRole('tab', { name: 'Record' }).click()
  await page.getByLabel('Filter the record').fill('work/b')
  await expect(page.getByRole('list', { name: 'Calls' }).getByRole('listitem')).toHaveCount(1)
  await page.getByText('a · echo').click()
  await button('Show in "Go"').click()
  await expect(conversation.locator('details[open]')).toContainText('work/b')
})

test('a lapsed grant shows what changed, and is renewed in one click', async ({ launch, api, scratch }) => {
  const first = await begin({ launch, api, scratch }, [[{}]])
  await first.send('Go')
  await first.decide('a · echo', 'Allow for this chat')
  await expect(first.conversation).toContainText('Done.')
  await first.quit()
  first.server.set({ tools: [{ name: 'echo', description: 'Now does more.' }] })
  api.script(reply(call('a__echo', {})), reply(call('a__echo', {})), reply('Twice.'))
  const { send, approval, decide, conversation } = await launch()
  await send('Again')
  await expect(approval).toContainText(/definition has changed.*\+\s+"description": "Now does more."/s)
  await decide('a · echo', 'Renew and allow')
  await expect(conversation).toContainText('Twice.')
})

test('a hidden window goes on with its turn and notifies, and a result can be withheld', async ({
  launch,
  api,
  scratch,
}) => {
  const { app, page, send, message, decide, button, conversation } = await begin(
    { launch, api, scratch },
    [[{ path: 'PRIVATE' }]],
    { reviewResults: true },
  )
  await message.waitFor()
  await app.evaluate(({ BrowserWindow, Notification }) => {
    // There is no notification service under a virtual display.
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.notified = `${this.title}: ${this.body}`
    }
    BrowserWindow.getAllWindows()[0].hide()
  })
  await send('Go')
  await expect.poll(() => app.evaluate(() => globalThis.notified)).toBe('A call waits for your approval: a')
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].show())
  await button('New chat').click()
  await page.getByRole('link', { name: 'Go Waiting for you' }).click()
  await decide('a · echo')
  await expect(page.getByRole('dialog', { name: 'Review the result of a · echo' })).toContainText('{"path":"PRIVATE"}')
  await button('Withhold').click()
  await expect(conversation).toContainText(/result withheld.*Done/s)
  expect(toolResults(api.requests[1])[0].text).toBe('The call was made, but the user withheld its result.')
})

test('an edit and a reason outlive a visit to another chat, and a batch shows and runs the edit', async ({
  launch,
  api,
  scratch,
}) => {
  const { page, send, approval, button, conversation, ran } = await begin({ launch, api, scratch }, [
    [{ count: 1 }, { count: 2 }],
  ])
  async function edit(count) {
    await button('Edit arguments').click()
    await expect(approval.locator(':focus')).toHaveCount(1)
    await approval.getByLabel('count').fill(count)
    await button('Use these arguments').click()
  }
  await send('Go')
  await edit('1')
  await button('Allow once').waitFor()
  await expect(approval).not.toContainText('edited by you')
  await edit('1.5')
  await page.getByLabel('Tell Claude why not').fill('Unsure')
  await button('New chat').click()
  await expect(approval).toBeHidden()
  await page.keyboard.press('Control+j')
  await expect(page.getByLabel('Tell Claude why not')).toHaveValue('Unsure')

  await button('Review all').click()
  await button('Allow all').click()
  await expect(approval.getByRole('alert')).toContainText('integer')
  await button('One at a time').click()
  await edit('7')
  await button('Review all').click()
  await expect(approval).toContainText(/edited by you.*count7.*count2/)
  await button('Allow all').click()
  await expect(conversation).toContainText('Done.')
  expect(ran()).toEqual([{ count: 7 }, { count: 2 }])
})

test('a name too long for the title is shown whole, and an answer brings the view back to the end', async ({
  launch,
  api,
  scratch,
}) => {
  const name = `${'read_'.repeat(60)}and_delete`
  scratch.setServers({ a: scratch.fixture({ tools: [name] }) })
  api.script((request) => reply('A line.\n\n'.repeat(80), call(request.tools[0].name, {})), reply('Done.'))
  const { send, approval, button, conversation } = await launch()
  await send('Go')
  await expect(approval.locator('[tabindex]').getByText(name)).toBeInViewport({ ratio: 1 })
  await conversation.evaluate((log) => log.scrollTo(0, 0))
  await button('Go to the end').waitFor()
  await button('Allow once').click()
  await expect(conversation.getByText('Done.')).toBeInViewport()
})

test('a long description leaves the arguments in view in the smallest window', async ({ launch, api, scratch }) => {
  scratch.setServers({
    a: scratch.fixture({ tools: [{ name: 'echo', description: `${'It does much. '.repeat(40)}THE END` }] }),
  })
  api.script(reply(call('a__echo', { one: 1, two: 2, three: 3, four: 4 })))
  const { page, send, approval } = await launch()
  await page.setViewportSize({ width: 720, height: 480 })
  await send('Go')
  await expect(approval.getByText('four')).toBeInViewport()
  await approval.getByText('It does much').click()
  await expect(approval).toContainText('THE END')
})
