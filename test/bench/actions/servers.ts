// Many servers coming and going.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createFolder } from '../inputs/folders.ts'
import { list, seeded } from '../inputs/random.ts'
import { addServers, startHttpServer, tools } from '../inputs/servers.ts'
import { startMonitor, withLongestBlock } from '../measure/blocks.ts'
import { addPasted, pasteConfig } from '../measure/importing.ts'
import { openWindow } from '../measure/window.ts'
import { atTwoSizes } from './two-sizes.ts'

/** One in ten is local. Were they all, this would only time the start of two hundred Nodes. */
export const importServers = atTwoSizes(20, 'servers', async (api, size, round) => {
  const random = seeded(`import ${round}`)
  using remote = await startHttpServer()
  using folder = createFolder()
  const config = (index) =>
    index % 10 ? { url: `${remote.config.url}/${index}` } : folder.fixture({ tools: tools(random, 12) }).config
  const servers = Object.fromEntries(list(size, (index) => [`server-${index}`, config(index)]))
  await using window = await openWindow(folder, api)
  return {
    'previewing an import': await withLongestBlock(window, () => pasteConfig(window, servers)),
    'adding them, until all run': await withLongestBlock(window, () => addPasted(window, servers)),
  }
})

export const quit = atTwoSizes(2, 'servers running', async (api, size) => {
  using folder = createFolder()
  addServers(folder, size, 12)
  await using window = await openWindow(folder, api)
  await window.serversRunning()
  await window.settle()
  await startMonitor(window)
  // Nothing can be asked of a process that has ended, so it leaves the figure behind.
  const note = join(folder.root, 'longest-block')
  await window.app.evaluate(({ app }, path) => {
    const { writeFileSync } = process.getBuiltinModule('node:fs')
    app.once('quit', () => writeFileSync(path, String(globalThis.loopDelay.max / 1e6)))
  }, note)
  const start = performance.now()
  await window.quit()
  return { quitting: { ms: performance.now() - start, blockMs: Number(readFileSync(note, 'utf8')) } }
})
