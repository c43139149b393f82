// Ten times the input, for no more than twelve times the time and memory. Replies stream at one pace, as a model's do,
// so the time is the processor's. The memory is what the input adds at the peak, since the whole would hide it.
import { call, reply, toolResults } from '../../stand-in/index.ts'
import { createFolder } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { addWorkServer, grantWork } from '../inputs/servers.ts'
import { code, codeBlock, fill, prose, sentence } from '../inputs/text.ts'
import { watchPeakMemory, watchProcessorTime } from '../measure/processes.ts'
import { inTurn } from '../measure/samples.ts'
import { takeTurn, streamReply, withEnding } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

/** 200 KB a second. */
const PACE = { deltaSize: 200, deltaMs: 1 }
const WARM_UP_SIZE = 2000

/** `prepare` makes an input of some size, and gives the way to put it through the app. */
const growth = (label, smallSize, prepare) => async (api) => {
  const side = (size) => async (round) => {
    using folder = createFolder()
    const server = folder.fixture({ tools: ['give'] })
    addWorkServer(folder, server.config)
    await using window = await openWindow(folder, api)
    await grantWork(window)
    const random = seeded(`${label} ${round}`)
    await prepare(random, WARM_UP_SIZE, server)(window)
    const run = prepare(random, size, server)
    await window.settle()
    const [time, memory] = [watchProcessorTime(window.pid), watchPeakMemory(window.pid)]
    await run(window)
    await window.settle()
    return { time: time(), memory: memory() }
  }
  const [small, large] = await inTurn(3, [side(smallSize), side(smallSize * 10)])
  return [
    line(`${label}: processor time`, 'ms', large.time, small.time, { times: 12 }),
    line(`${label}: added memory`, 'MiB', large.memory, small.memory, { times: 12 }),
  ]
}

const streamed = (write) => (random, size) => {
  const text = withEnding(write(random, size))
  return (window) => streamReply(window, { ...text, ...PACE })
}

function called(server, input, text) {
  server.set({ result: { content: [{ type: 'text', text }] } })
  return async (window) => {
    await takeTurn(window, { ...reply(call('work__give', input)), ...PACE })
    const [result] = toolResults(window.api.requests.at(-1))
    if (!result.text.includes(text.slice(0, 20))) throw new Error(`The call did not run: ${result.text}`)
  }
}

export const largeProse = growth('1 MB of prose against 100 KB', 100_000, streamed(prose))

export const largeCode = growth(
  'a code block of 1 MB against 100 KB',
  100_000,
  streamed((random, size) => codeBlock(random, size, 'typescript')),
)

export const largeInput = growth('a tool input of 1 MB against 100 KB', 100_000, (random, size, server) =>
  called(server, { source: code(random, size) }, 'Written.'),
)

export const largeResult = growth('a tool result of 50 MB against 5 MB', 5_000_000, (random, size, server) =>
  called(
    server,
    {},
    fill(size, () => sentence(random), '\n'),
  ),
)
