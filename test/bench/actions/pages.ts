// What a user does outside a chat.
import { chats, createFolder, OLDEST_CALL, recordedCalls, rules, titleOf } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { addWorkServer, grantWork } from '../inputs/servers.ts'
import { fill, sentence } from '../inputs/text.ts'
import { withLongestBlock } from '../measure/blocks.ts'
import { repeat } from '../measure/samples.ts'
import { openWindow } from '../measure/window.ts'
import { atTwoSizes } from './two-sizes.ts'

const timeAction = (window, act, sign) => withLongestBlock(window, () => window.time(act, sign))

export const palette = atTwoSizes(1000, 'chats', async (api, size) => {
  using folder = createFolder(chats(size, 2))
  await using window = await openWindow(folder, api)
  const { keyboard } = window.page
  const option = (chat) => ({ selector: '[role="option"]', holding: titleOf(chat) })
  return {
    'opening the palette': await timeAction(window, () => keyboard.press('Control+K'), option(0)),
    'finding the oldest chat in it': await timeAction(
      window,
      () => keyboard.insertText(titleOf(size - 1)),
      option(size - 1),
    ),
  }
})

export const record = atTwoSizes(10_000, 'calls', async (api, size) => {
  using folder = createFolder(recordedCalls(size), rules(20))
  await using window = await openWindow(folder, api)
  const { page } = window
  const calls = { selector: '[aria-label="Calls"] > li' }
  return {
    'opening the rules': await timeAction(window, () => window.button('Approvals').click(), {
      selector: 'ul[aria-label="Rules"] > li',
    }),
    'opening the record': await timeAction(window, () => page.getByRole('tab', { name: 'Record' }).click(), calls),
    'filtering it': await timeAction(window, () => page.getByLabel('Filter the record').fill(OLDEST_CALL), {
      ...calls,
      holding: OLDEST_CALL,
    }),
  }
})

/** Each call adds about 2 KB to the trace, so the larger size fills it to its limit of 2 MB. */
export const trace = atTwoSizes(100, 'calls', async (api, size, round) => {
  const random = seeded(`trace ${round}`)
  using folder = createFolder()
  addWorkServer(folder)
  await using window = await openWindow(folder, api)
  const { page } = window
  await grantWork(window)
  await repeat(size, (index) => {
    const args = { query: `call-${index}: ${fill(900, () => sentence(random), ' ')}` }
    return window.request('server.try', { server: 'work', callId: `try-${index}`, tool: 'echo', args })
  })
  await window.button('Servers').click()
  await page.getByRole('listitem', { name: 'work' }).getByRole('link').click()
  const entry = (index) => ({ selector: 'ul[aria-label="Trace"] > li', holding: `call-${index}:` })
  const early = size / 5
  return {
    'opening a trace': await timeAction(
      window,
      () => page.getByRole('tab', { name: 'Trace' }).click(),
      entry(size - 1),
    ),
    'searching it': await timeAction(
      window,
      () => page.getByLabel('Search the trace').fill(`call-${early}:`),
      entry(early),
    ),
  }
})
