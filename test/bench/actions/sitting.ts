// 500 turns without a restart, each with a call and some Markdown, in chats of 25 turns.
import { reply, text } from '../../stand-in/index.ts'
import { chats, createFolder } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { addWorkServer, echoCall, grantWork } from '../inputs/servers.ts'
import { markdown } from '../inputs/text.ts'
import { withLongestBlock } from '../measure/blocks.ts'
import { family, memoryOf } from '../measure/processes.ts'
import { repeat } from '../measure/samples.ts'
import { newChat, takeTurn } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'
import { LONGEST_BLOCK } from './two-sizes.ts'

const TURNS_PER_CHAT = 25

/** Runs in the main process. */
function mainHoldings({ app, ipcMain, BrowserWindow }) {
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc')
  // As thorough as the page's collection. A plain one keeps the freed pages, in numbers that differ from run to run.
  process.getBuiltinModule('node:vm').runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
  const [window] = BrowserWindow.getAllWindows()
  const emitters = [process, app, ipcMain, window, window.webContents, window.webContents.ipc]
  return {
    mainHeap: process.memoryUsage().heapUsed / 2 ** 20,
    mainListeners: emitters.flatMap((emitter) => emitter.eventNames().flatMap((name) => emitter.listeners(name)))
      .length,
  }
}

/** What the app holds on to, with an empty chat in view and the garbage collected. */
async function holdings(window) {
  await window.settle()
  const uncollected = memoryOf(window.pid)
  await window.devTools.send('HeapProfiler.collectGarbage')
  const main = await window.app.evaluate(mainHoldings)
  await window.settle()
  const { JSHeapUsedSize, JSEventListeners, Nodes } = await window.metrics()
  return {
    ...main,
    uncollected,
    memory: memoryOf(window.pid),
    pageHeap: JSHeapUsedSize / 2 ** 20,
    pageListeners: JSEventListeners,
    nodes: Nodes,
    processes: family(window.pid).length,
  }
}

export async function sitting(api) {
  const random = seeded('sitting')
  // The list of chats is full from the start, so it cannot pass for a leak.
  using folder = createFolder(chats(30, 2))
  addWorkServer(folder)
  await using window = await openWindow(folder, api)
  await grantWork(window)
  await newChat(window)

  const takeTurns = (count) =>
    repeat(count, async (turn) => {
      await takeTurn(window, reply(text(markdown(random, 800, 1)), ...echoCall(random, folder).content))
      if ((turn + 1) % TURNS_PER_CHAT === 0) await newChat(window)
    })
  await takeTurns(100)
  const early = await holdings(window)
  const { blockMs } = await withLongestBlock(window, () => takeTurns(400))
  const late = await holdings(window)

  const growth = (label, unit, key, times) =>
    line(`after 500 turns against 100: ${label}`, unit, late[key], early[key], { times })
  // Compiled code and caches still grow a little, so sizes get a margin. Counts get none.
  return [
    line('after 500 turns against 100: memory (PSS), with its garbage', 'MiB', late.uncollected, early.uncollected),
    growth('memory (PSS)', 'MiB', 'memory', 1.1),
    growth("the main process's heap", 'MiB', 'mainHeap', 1.1),
    growth("the page's heap", 'MiB', 'pageHeap', 1.1),
    growth("the page's nodes", '', 'nodes', 1.1),
    growth("the page's listeners", '', 'pageListeners', 1),
    growth("listeners on the process and Electron's objects", '', 'mainListeners', 1),
    growth('processes, servers included', '', 'processes', 1),
    line("the main process's longest block in those turns", 'ms', blockMs, undefined, LONGEST_BLOCK),
  ]
}
