// What a user does in chats.
import { call, reply } from '../../stand-in/index.ts'
import { chats, createFolder, lastWordsOf, titleOf } from '../inputs/folders.ts'
import { list, seeded } from '../inputs/random.ts'
import { addServers, addWorkServer } from '../inputs/servers.ts'
import { markdown, sentence, words } from '../inputs/text.ts'
import { withLongestBlock } from '../measure/blocks.ts'
import { watchProcessorTime } from '../measure/processes.ts'
import { repeat } from '../measure/samples.ts'
import { newChat, newEnding, send, turnEnded, warmUp } from '../measure/turns.ts'
import { until } from '../measure/waiting.ts'
import { openWindow } from '../measure/window.ts'
import { atTwoSizes } from './two-sizes.ts'

/** The first message after a launch loads the API's client and builds the catalog, and the first call starts a server. */
export const firstMessage = atTwoSizes(50, 'tools', async (api, size) => {
  using folder = createFolder(chats(1, 20))
  const [tool] = addServers(folder, 5, size / 5)
  {
    await using earlier = await openWindow(folder, api)
    await earlier.serversRunning()
  }
  await using window = await openWindow(folder, api)
  const ending = newEnding()
  api.script(reply(ending), reply(call(`server-0__${tool.name}`)))
  const sending = (sign) => withLongestBlock(window, async () => (await send(window, sign)).ms)
  return {
    'the first message, to its reply': await sending({ text: ending }),
    'the first call, to its dialog': await sending({ selector: '[role="dialog"]' }),
  }
})

export const switchChats = atTwoSizes(100, 'messages each', async (api, size) => {
  using folder = createFolder(chats(12, size))
  await using window = await openWindow(folder, api)
  const open = (chat) => window.time(() => window.chatLink(titleOf(chat)).click(), { text: lastWordsOf(chat) })
  return { 'switching chats': await withLongestBlock(window, () => repeat(11, (index) => open(index + 1))) }
})

/** The reply streams for four seconds whatever its size, so a larger one comes faster. */
export const typeInStream = atTwoSizes(20, 'KB', async (api, size, round) => {
  const random = seeded(`typing ${round}`)
  using folder = createFolder(chats(1, 20))
  await using window = await openWindow(folder, api)
  await warmUp(window)
  const opening = newEnding()
  api.script({ ...reply(`${opening}\n\n${markdown(random, size * 1000, size / 2)}`), deltaSize: size, deltaMs: 4 })
  const typing = await withLongestBlock(window, async () => {
    await send(window, { text: opening })
    const delays = []
    while (!api.timings.at(-1).endedAt) delays.push(...(await window.type(`${words(random, 1, 1)} `, random)))
    await turnEnded(window)
    return delays
  })
  return { 'a keystroke during a stream': typing }
})

/** Each reply is 10 KB over five seconds. They are held until every chat has asked, so that all stream together. */
export const manyStreams = atTwoSizes(4, 'chats', async (api, size, round) => {
  const random = seeded(`streams ${round}`)
  using folder = createFolder()
  await using window = await openWindow(folder, api)
  await warmUp(window)
  const allAsked = Promise.withResolvers()
  await repeat(size, async () => {
    const opening = newEnding()
    const interrupt = { afterDeltas: 1, how: allAsked.promise }
    api.script({ ...reply(`${opening}\n\n${markdown(random, 10_000, 6)}`), deltaMs: 10, interrupt })
    await newChat(window)
    await send(window, { text: opening })
  })
  const streaming = await withLongestBlock(window, async () => {
    const used = watchProcessorTime(window.pid)
    allAsked.resolve()
    await until('the replies to end', () => api.timings.slice(-size).every(({ endedAt }) => endedAt))
    await window.page.locator('nav [aria-label="Working"]').first().waitFor({ state: 'detached' })
    return used()
  })
  return { 'processor time of chats streaming at once': streaming }
})

/** One line in twenty is changed. The time runs from the end of the reply to the dialog with the diff. */
export const diff = atTwoSizes(1000, 'lines', async (api, size, round) => {
  const random = seeded(`diff ${round}`)
  const before = list(size, () => sentence(random))
  const after = before.map((text) => (random.between(1, 20) === 1 ? sentence(random) : text))
  using folder = createFolder()
  addWorkServer(folder)
  await using window = await openWindow(folder, api)
  await window.serversRunning()
  await warmUp(window)
  const edit = call('work__give', { old_text: before.join('\n'), new_text: after.join('\n') })
  api.script({ ...reply(edit), deltaSize: 200, deltaMs: 0.5 })
  const showing = await withLongestBlock(window, async () => {
    const { shownAt } = await send(window, { selector: '[role="dialog"] .bg-added' })
    return shownAt - api.timings.at(-1).endedAt
  })
  return { 'a diff in a dialog': showing }
})
