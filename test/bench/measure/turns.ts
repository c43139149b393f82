// Turns of a chat, taken through the message box.
import { reply } from '../../stand-in/index.ts'
import { repeat } from './samples.ts'

let endings = 0

/** Words that are nowhere else, to end a reply with. */
export const newEnding = () => `Ending${++endings}x`

/** Sends a message, and gives the timing of the sign. */
export async function send(window, sign, text = 'Go on') {
  await window.message.fill(text)
  return window.timed(() => window.page.keyboard.press('Enter'), sign)
}

export const turnEnded = ({ page }) => page.locator('[aria-label="Stop"]').waitFor({ state: 'detached' })

export async function newChat(window) {
  await window.button('New chat').click()
  await window.page.locator('[data-row]').first().waitFor({ state: 'detached' })
}

/** A whole turn: these replies, then a short one. Gives the stand-in's timings of them all. */
export async function takeTurn(window, ...replies) {
  const { api } = window
  const ending = newEnding()
  api.script(...replies, reply(ending))
  await send(window, { text: ending })
  await turnEnded(window)
  return api.timings.slice(-replies.length - 1)
}

/** Runs what a first message loads, so that it is counted in no other figure. */
export async function warmUp(window, ...replies) {
  await repeat(2, () => takeTurn(window, ...replies))
  await window.settle()
}

/** Streams text that ends in `ending`, and gives what that cost the page's main thread. */
export async function streamReply(window, { text, ending, deltaSize = 20, deltaMs = 2 }) {
  const { api, page } = window
  api.script({ ...reply(text), deltaSize, deltaMs })
  await page.evaluate(() => void (probe.longTasks = []))
  const before = await window.metrics()
  const { shownAt } = await send(window, { text: ending })
  // What is put off until the reply is whole belongs to its cost.
  await window.settle()
  const after = await window.metrics()
  return {
    mainThreadMs: (after.TaskDuration - before.TaskDuration) * 1000,
    longestTaskMs: await page.evaluate(() => Math.max(0, ...probe.longTasks)),
    lagMs: shownAt - api.timings.at(-1).lastDeltaAt,
  }
}

/** Makes a text into a reply for `streamReply`. */
export function withEnding(body) {
  const ending = newEnding()
  return { text: `${body}\n\n${ending}`, ending }
}
