// 100 KB of Markdown with 62 code blocks, in 5,000 deltas over 10 s.
import { fileURLToPath } from 'node:url'
import { createFolder } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { markdown } from '../inputs/text.ts'
import { memoryOf } from '../measure/processes.ts'
import { inTurn } from '../measure/samples.ts'
import { streamReply, withEnding } from '../measure/turns.ts'
import { inTime } from '../measure/waiting.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

const STREAMING_WINDOW = fileURLToPath(import.meta.resolve('../floors/streaming-window.cjs'))
const CODE_BLOCKS = 62
const DELTAS = 5000

/**
 * The app colours a block once it has been in view for a moment, which few are at this pace. So this brings the others
 * into view, to prove that they all take colour and to show what was put off.
 */
async function colourTheRest(window) {
  const before = await window.metrics()
  const scrolling = window.page.evaluate(async () => {
    const blocks = [...document.querySelectorAll('[role="log"] pre')]
    const isPlain = (block) => !block.querySelector('[class^="syntax-"]')
    const plain = blocks.filter(isPlain).length
    for (const block of blocks.reverse()) {
      while (isPlain(block)) {
        block.scrollIntoView({ block: 'end' })
        await new Promise((resolve) => setTimeout(resolve, 50))
      }
    }
    return { found: blocks.length, plain }
  })
  const { found, plain } = await inTime('every code block to take colour', scrolling)
  if (found !== CODE_BLOCKS) throw new Error(`The page has ${found} code blocks, not ${CODE_BLOCKS}.`)
  const mainThreadMs = ((await window.metrics()).TaskDuration - before.TaskDuration) * 1000
  return [
    line(
      `scrolling back to colour the ${plain} of ${CODE_BLOCKS} blocks left plain: main-thread time`,
      'ms',
      mainThreadMs,
    ),
    line('memory after that', 'MiB', memoryOf(window.pid)),
  ]
}

export async function stream(api) {
  let rest
  const side = (program?) => async (round) => {
    using folder = createFolder()
    await using window = await openWindow(folder, api, program)
    const reply = withEnding(markdown(seeded(`stream ${round}`), 100_000, CODE_BLOCKS))
    const deltaSize = Math.round(reply.text.length / DELTAS)
    const figures = await streamReply(window, { ...reply, deltaSize, deltaMs: 10_000 / DELTAS })
    if (!program) await window.page.locator('pre').last().locator('[class^="syntax-"]').first().waitFor()
    figures.memory = memoryOf(window.pid)
    if (!program) rest ??= await colourTheRest(window)
    return figures
  }
  const [floor, app] = await inTurn(3, [side(STREAMING_WINDOW), side()])
  return [
    line('main-thread time while 100 KB of Markdown streams', 'ms', app.mainThreadMs, floor.mainThreadMs, { times: 2 }),
    line('the longest task (0 if under 50 ms)', 'ms', app.longestTaskMs, floor.longestTaskMs, { atMost: 100 }),
    line('from the last delta to its text on the page', 'ms', app.lagMs, floor.lagMs, { atMost: 200 }),
    line('memory after the stream', 'MiB', app.memory, floor.memory, { times: 1.5 }),
    ...rest,
  ]
}
