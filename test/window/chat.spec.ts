import { once } from 'node:events'
import { readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { imageSize } from 'image-size'
import { call, lastUserText, reply, text, toolResults } from '../stand-in/index.ts'
import { openCore } from '../support/core.ts'
import { imageBlock, png } from '../support/images.ts'
import { expect, test } from './fixtures.ts'

const echo = (request) => reply(`Re: ${lastUserText(request)}`)

/** A reply in two parts. The second streams when `release` is called. */
function inTwoParts(first, second) {
  const held = Promise.withResolvers<void>()
  return {
    release: held.resolve,
    reply: {
      content: [text(first + second)],
      deltaSize: first.length,
      interrupt: { afterDeltas: 1, how: held.promise },
    },
  }
}

/** A chat of 80 turns, from "Day 0!" on. The app then opens in a new one. */
async function storeLongChat(scratch, api, replyOn) {
  const core = await openCore(scratch, api)
  for (let n = 0; n < 80; n++) {
    api.script(reply(replyOn(n)))
    await core.turn(`Day ${n}!`)
  }
  await core.request('chat.new')
  await core.close()
}

test.beforeEach(({ scratch }) => scratch.setServers({}))

test('Enter sends, but not with Shift or while an input method composes, and each draft survives a restart', async ({
  launch,
  api,
}) => {
  api.script(echo)
  const first = await launch()
  await first.message.fill('日本')
  await first.message.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await first.message.press('Shift+Enter')
  await expect(first.message).toHaveValue('日本\n')
  await first.message.press('Enter')
  await expect(first.conversation).toContainText('Re: 日本')
  await first.message.fill('Draft of the first')
  await first.button('New chat').click()
  await expect(first.message).toHaveValue('')
  await first.message.fill('Draft of the second')
  await first.quit()

  const { page, message } = await launch()
  await expect(message).toHaveValue('Draft of the second')
  await page.getByRole('link', { name: '日本' }).click()
  await expect(message).toHaveValue('Draft of the first')
})

test('the view follows the stream until the user scrolls up, and a selection survives it', async ({ launch, api }) => {
  const lines = (word) => Array.from({ length: 60 }, (_, n) => `${word} ${n}.\n\n`).join('')
  const parts = inTwoParts(lines('Early'), lines('Later'))
  api.script(parts.reply)
  const { page, send, conversation, button } = await launch()
  await send('Go')
  await expect(conversation.getByText('Early 59.')).toBeInViewport()
  const middle = conversation.getByText('Early 20.')
  await middle.scrollIntoViewIfNeeded()
  await middle.selectText()
  await button('Go to the end').waitFor()
  const before = await middle.boundingBox()

  parts.release()
  await button('Send').waitFor()
  await expect(conversation).toContainText('Later 59.')
  expect(await middle.boundingBox()).toEqual(before)
  expect(await page.evaluate(() => getSelection().toString())).toBe('Early 20.')
  await button('Go to the end').click()
  await expect(conversation.getByText('Later 59.')).toBeInViewport()
})

test('markup from the model runs nothing and fetches nothing, and links go to the browser', async ({ launch, api }) => {
  const fetched = []
  const listener = createServer((request, response) => response.end(void fetched.push(request.url))).listen(
    0,
    '127.0.0.1',
  )
  await once(listener, 'listening')
  const address = `http://127.0.0.1:${listener.address().port}`
  const markup = `<img src="${address}/a" onerror="document.title='x'"> ![picture](${address}/b) [script](javascript:alert(1)) [file](file:///etc/hosts) [site](${address}/c)`
  api.script(reply(`${markup}\n\n\`\`\`python\ndef f(): return 1\n\`\`\``))
  const { page, send, conversation, catchLinks, app } = await launch()
  const opened = await catchLinks()
  await send('Go')
  await expect(conversation).toContainText('<img src=')
  await expect(conversation.getByRole('link', { name: /^(script|file)/ })).toHaveCount(0)
  await conversation.getByRole('link', { name: 'site' }).click()
  await expect.poll(opened).toEqual([`${address}/c`])

  const keyword = conversation.locator('pre .syntax-keyword', { hasText: 'def' })
  await expect(keyword).toBeVisible()
  await conversation.getByRole('button', { name: /^Copy code/ }).click()
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('def f(): return 1')

  expect(
    await page.evaluate(
      (url) =>
        fetch(url).then(
          () => 'fetched',
          () => 'refused',
        ),
      address,
    ),
  ).toBe('refused')
  expect(await page.evaluate(() => [typeof globalThis.require, typeof globalThis.process, document.title])).toEqual([
    'undefined',
    'undefined',
    'Gatehouse',
  ])
  const navigated = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
      ),
  )
  await page.evaluate((url) => location.assign(url), address)
  expect(await navigated).toBe(true)
  listener.close()
  expect(fetched).toEqual([])
})

test('files come by picker, paste and drop, a bad one is refused by name, and a large image is shrunk', async ({
  launch,
  api,
  scratch,
}) => {
  api.script(reply('Seen.'))
  const { page, message, conversation } = await launch()
  await message.fill('Look')
  const file = (name, bytes) => scratch.write(join(scratch.home, name), bytes)
  await page
    .locator('input[type=file]')
    .setInputFiles([file('cut.png', png(500, 500).subarray(0, 60)), file('wide.png', png(9000, 900))])
  await expect(page.getByRole('alert')).toHaveText('cut.png was not attached: it is damaged.')
  const attachments = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
  await expect(attachments).toHaveCount(1)
  await message.evaluate((box) => {
    const carrying = (name) => {
      const data = new DataTransfer()
      data.items.add(new File([`In ${name}`], name))
      return data
    }
    box.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: carrying('pasted.txt') }))
    box.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: carrying('dropped.txt') }))
  })
  await expect(attachments).toHaveCount(3)
  await message.press('Enter')
  await expect(conversation).toContainText('Seen.')
  const [image] = api.requests[0].messages[0].content
  expect(imageSize(Buffer.from(image.source.data, 'base64'))).toMatchObject({ width: 2000, height: 200 })
  expect(lastUserText(api.requests[0])).toMatch(/In pasted.txt.*In dropped.txt.*Look/s)
})

test('a call shows its progress, its picture and its long output, which can be opened and saved', async ({
  launch,
  api,
  scratch,
}) => {
  const until = join(scratch.root, 'go')
  const result = {
    content: [imageBlock(png(8100, 20), 'image/jpeg'), { type: 'text', text: `${'line\n'.repeat(20_000)}THE END` }],
  }
  scratch.setServers({ a: scratch.fixture({ tools: ['progress', 'give'], result }) })
  api.script(reply(call('a__progress', { steps: 1, everyMs: 0, until })), reply(call('a__give', {})), reply('Done.'))
  const { page, send, decide, conversation, button, saveTo } = await launch()
  await send('Go')
  await decide('a · progress')
  await expect(conversation.getByRole('progressbar')).toHaveJSProperty('position', 0.5)
  scratch.write(until, '')
  await decide('a · give')
  await expect(conversation).toContainText('Done.')
  expect(toolResults(api.requests[2])[0].content.map(({ type }) => type)).toEqual(['text', 'image'])
  await expect(conversation.getByRole('img', { name: 'image' })).toHaveJSProperty('naturalWidth', 2000)

  await conversation.getByText('a · give').click()
  await button('Open output.txt').click()
  await expect(page.getByRole('dialog', { name: 'output.txt' })).toContainText('THE END')
  await saveTo(join(scratch.home, 'saved.txt'))
  await button('Save…').click()
  await expect.poll(async () => readFileSync(join(scratch.home, 'saved.txt'), { flag: 'a+' }).length).toBe(100_007)
})

test('two chats run at once, and a message typed during a turn is queued', async ({ launch, api }) => {
  const parts = inTwoParts('Begun, ', 'ended.')
  api.script(parts.reply, echo, echo)
  const { page, send, conversation, button } = await launch()
  await send('Slow')
  await expect(conversation).toContainText('Begun,')
  await send('And then')
  await expect(page.getByText('Queued')).toBeVisible()
  await button('New chat').click()
  await expect(conversation).not.toContainText('Begun')
  await send('Quick')
  await expect(conversation).toContainText('Re: Quick')
  await page.getByRole('link', { name: 'Slow Working' }).click()
  await expect(conversation).toContainText('Begun,')
  parts.release()
  await expect(conversation).toContainText(/Begun, ended\..*Re: And then/s)
})

test('an edit and a retry each make a branch, and the old ones stay', async ({ launch, api }) => {
  api.script(echo, echo, reply('Another try.'))
  const { page, send, conversation, button } = await launch()
  await send('One')
  await expect(conversation).toContainText('Re: One')
  await button('Edit').click()
  await page.getByLabel('Edited text').fill('Two')
  await button('Send again').click()
  await expect(conversation).toContainText(/not undone.*2 of 2.*Re: Two/s)
  await button('Retry').click()
  await expect(conversation).toContainText(/3 of 3.*Another try/s)
  await button('Earlier branch').click()
  await expect(conversation).toContainText('Re: Two')
})

test('a chat can be renamed, pinned, exported, deleted and brought back', async ({ launch, api, scratch }) => {
  api.script(echo)
  const { page, send, conversation, button, saveTo } = await launch()
  const choose = async (chat, item) => {
    await page.getByRole('link', { name: chat }).click({ button: 'right' })
    await page.getByRole('menuitem', { name: item }).click()
  }
  await send('First words')
  await expect(conversation).toContainText('Re: First')
  await choose('First words', 'Rename')
  await page.keyboard.type('Plans')
  await page.keyboard.press('Enter')
  await choose('Plans', 'Pin')
  await expect(page.getByRole('list', { name: 'Pinned' })).toHaveText('Plans')
  await saveTo(join(scratch.home, 'chat.md'))
  await choose('Plans', 'Export as Markdown')
  await expect
    .poll(() => readFileSync(join(scratch.home, 'chat.md'), { encoding: 'utf8', flag: 'a+' }))
    .toContain('Re: First words')
  await choose('Plans', 'Delete')
  await expect(conversation).not.toContainText('Re: First')
  await button('Undo').click()
  await expect(conversation).toContainText('Re: First')
  await page.getByLabel('Search chats').fill('plan')
  await expect(page.getByRole('list', { name: 'Search results' })).toHaveText('Plans')
})

test('search, find and the palette reach the start of a long chat, as scrolling does', async ({
  launch,
  api,
  scratch,
}) => {
  await storeLongChat(scratch, api, (n) => (n === 3 || n === 70 ? `The 天気 of day ${n}.` : 'Noted.'))
  const { page, conversation, message, button } = await launch()
  await message.waitFor()
  await page.keyboard.press('Control+Shift+f')
  await page.keyboard.insertText('天気')
  await page.getByRole('link', { name: /day 3\./ }).click()
  await expect(conversation.getByText('of day 3.')).toBeInViewport()

  await button('Go to the end').click()
  await expect(button('Go to the end')).toBeHidden()
  await page.keyboard.press('Control+n')
  await expect(conversation).not.toContainText('Noted')
  await page.keyboard.press('Control+k')
  await page.getByRole('combobox').fill('day 0')
  await page.getByRole('option', { name: 'Day 0!' }).waitFor()
  await page.keyboard.press('Enter')
  await expect(conversation.getByText('Day 79!')).toBeInViewport()
  await expect(conversation).not.toContainText('Day 60!')
  const scrolledUp = () => conversation.evaluate((log) => (log.scrollBy(0, -600), log.textContent))
  await expect.poll(scrolledUp, { intervals: [50] }).toContain('Day 55!')

  await page.keyboard.press('Control+f')
  await page.getByLabel('Find in this chat').fill('天気')
  await expect(page.getByText('1 of 2')).toBeVisible()
  await expect(conversation.getByText('of day 70.')).toBeInViewport()
  await page.keyboard.press('Enter')
  await expect(conversation.getByText('of day 3.')).toBeInViewport()
})

test('a chat has its own model, effort, instructions and tools, and shows its cost and context', async ({
  launch,
  api,
  scratch,
}) => {
  scratch.setServers({ a: scratch.fixture({ tools: ['one', 'two'] }) })
  api.script({ status: 529, type: 'overloaded_error', message: 'Overloaded', headers: { 'retry-after': '200' } })
  api.script({
    ...reply('Hi.'),
    usage: {
      input_tokens: 50_000,
      cache_read_input_tokens: 50_000,
      cache_creation_input_tokens: 0,
      output_tokens: 1000,
    },
  })
  const { page, send, button, conversation } = await launch()
  await button('Sonnet 5.6').click()
  await page.getByLabel('Model', { exact: true }).selectOption('claude-opus-5-6')
  await button('Opus 5.6').waitFor()
  await page.getByLabel('Effort', { exact: true }).selectOption('max')
  await page.getByRole('textbox', { name: 'Instructions' }).fill('Rhyme.')
  await page.keyboard.press('Escape')
  await button('2 tools').click()
  await page.getByText('2 of 2').click()
  await page.getByRole('switch', { name: 'Use two' }).click()
  await button('1 tool').click()

  await send('Go')
  await expect(conversation).toContainText(/overloaded.*Trying again in \d+ s/s)
  await button('Stop').click()
  await button('Continue').click()
  await expect(conversation).toContainText('100K in (50K cached) · 1K out · $0.23')
  await expect(page.getByRole('meter', { name: 'Context in use' })).toHaveAttribute(
    'aria-valuetext',
    '101K of 1M tokens',
  )
  expect(api.requests[1]).toMatchObject({
    model: 'claude-opus-5-6',
    output_config: { effort: 'max' },
    system: expect.stringContaining('Rhyme.'),
  })
  expect(api.requests[1].tools.map(({ name }) => name)).toEqual(['a__one', 'read_output'])
})

test('the focus has a place after each change of page, branch and title', async ({ launch, api }) => {
  api.script(echo, echo, echo)
  const { page, send, message, conversation, button } = await launch()
  await send('One')
  await expect(conversation).toContainText('Re: One')
  await page.keyboard.press('Control+,')
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeFocused()
  await page.keyboard.press('Control+f')
  await expect(page.getByLabel('Find in this chat')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(message).toBeFocused()

  await send('Two')
  await expect(conversation).toContainText('Re: Two')
  await button('Send').waitFor()
  await button('Edit').first().press('Enter')
  await page.keyboard.type(' more')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Enter')
  await expect(conversation).toContainText('Re: One more')
  await expect(message).toBeFocused()
  await button('Earlier branch').click()
  await expect(conversation).toContainText('Re: Two')
  await page.keyboard.press('Tab')
  await expect(button('Later branch')).toBeFocused()

  await button('Chat actions').press('Enter')
  await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused()
  await page.keyboard.press('Enter')
  await page.keyboard.type('Plans')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('link', { name: 'Plans' })).toBeFocused()
})

test('Enter sends a word that a suggestion merely holds, and a dismissed one leaves the text', async ({
  launch,
  api,
  scratch,
}) => {
  rmSync(scratch.serversFile)
  api.script(echo, echo)
  const { page, message, conversation, button } = await launch()
  await button('Servers').click()
  await expect(page.getByRole('listitem', { name: 'docs' })).toContainText('Running')
  await button('New chat').click()
  await message.fill('/docs')
  await page.getByRole('option').first().waitFor()
  await message.press('Enter')
  await expect(conversation).toContainText('Re: /docs')

  await message.fill('Ask @plan')
  await page.getByRole('option', { selected: true }).waitFor()
  await message.press('Enter')
  await button('Attach').waitFor()
  await page.keyboard.press('Escape')
  await expect(message).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(conversation).toContainText('Re: Ask @plan')
})

test('a chat opens where it was left, even among turns that are not loaded at first', async ({
  launch,
  api,
  scratch,
}) => {
  await storeLongChat(scratch, api, (n) =>
    Array.from({ length: 1 + (n % 9) }, (_, line) => `Line ${line} of day ${n}.`).join('\n\n'),
  )
  const { page, conversation, button } = await launch()
  async function leaveFor(elsewhere) {
    await button(elsewhere).click()
    await expect(page.getByText('of day')).toHaveCount(0)
    await page.getByRole('link', { name: 'Day 0!' }).click()
  }

  await page.getByLabel('Search chats').fill('Line 6 day 17')
  await page.getByRole('list', { name: 'Search results' }).getByRole('link').click()
  await page.getByLabel('Search chats').clear()
  const line = conversation.getByText('Line 6 of day 17.')
  await expect(conversation.getByText('Day 17!')).toBeInViewport()
  await line.evaluate((element) => element.scrollIntoView())
  const top = async () => Math.round((await line.boundingBox()).y)
  const before = await top()
  for (const elsewhere of ['New chat', 'Settings']) {
    await leaveFor(elsewhere)
    await expect.poll(top).toBe(before)
  }
  await button('Go to the end').click()
  await expect(button('Go to the end')).toBeHidden()
  await leaveFor('New chat')
  await expect(conversation.getByText('Day 79!')).toBeInViewport()
})
