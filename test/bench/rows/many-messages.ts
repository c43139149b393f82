// Many messages, in one chat and in all.
import { chats, createFolder, lastWordsOf, titleOf } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { markdown, VOCABULARY, words } from '../inputs/text.ts'
import { inTurn, repeat } from '../measure/samples.ts'
import { streamReply, warmUp, withEnding } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

export async function longChat(api) {
  const side = (messages) => async (round) => {
    const random = seeded(`long chat ${round}`)
    using folder = createFolder(chats(2, messages))
    await using window = await openWindow(folder, api)
    const openMs = await repeat(8, (index) => {
      const chat = (index + 1) % 2
      return window.time(() => window.chatLink(titleOf(chat)).click(), { text: lastWordsOf(chat) })
    })
    await window.message.focus()
    await window.settle()
    const keyMs = await window.type(words(random, 10, 10).slice(0, 25), random)
    await warmUp(window)
    const { mainThreadMs } = await streamReply(window, withEnding(markdown(random, 15_000, 9)))
    return { openMs, keyMs, mainThreadMs }
  }
  const [short, long] = await inTurn(3, [side(20), side(5000)])
  const growth = (label, key) =>
    line(`5,000 messages against 20: ${label}`, 'ms', long[key], short[key], { times: 1.5 })
  return [
    growth('opening the chat', 'openMs'),
    growth('the delay of a keystroke', 'keyMs'),
    growth('main-thread time of a streamed reply', 'mainThreadMs'),
  ]
}

/** Words from common to rare, pairs of them, the beginnings that every search passes through, and a word that is nowhere. */
const QUERIES = [
  ...[0, 30, 300, 3000, 15_000].map((rank) => VOCABULARY[rank]),
  ...[40, 400].map((rank) => `${VOCABULARY[rank]} ${VOCABULARY[rank + 1]}`),
  'c',
  'pr',
  'verta',
  'xylophone',
]

export async function search(api) {
  using few = createFolder(chats(100, 10))
  using many = createFolder(chats(10_000, 10))
  const side = (folder) => async () => {
    await using window = await openWindow(folder, api)
    const box = window.page.getByRole('searchbox', { name: 'Search chats' })
    const times = await repeat(QUERIES.length, async (index) => {
      const ms = await window.time(() => box.fill(QUERIES[index]), {
        selector: '[aria-label="Search results"], nav [role="status"]',
      })
      await window.time(() => box.clear(), { selector: 'nav ul[aria-label]:not([aria-label="Search results"])' })
      return ms
    })
    return { times, slowest: Math.max(...times) }
  }
  const [small, large] = await inTurn(3, [side(few), side(many)])
  return [
    line('a search of 100,000 messages, against 1,000', 'ms', large.times, small.times, { times: 3 }),
    line(`the slowest of those ${QUERIES.length} searches`, 'ms', large.slowest, small.slowest, { times: 3 }),
  ]
}
