// Many servers, and many tools.
import { join } from 'node:path'
import { ROOT } from '../../support/scratch.ts'
import { createFolder } from '../inputs/folders.ts'
import { list } from '../inputs/random.ts'
import { addServers } from '../inputs/servers.ts'
import { addPasted, pasteConfig } from '../measure/importing.ts'
import { inTurn } from '../measure/samples.ts'
import { startScript } from '../measure/script.ts'
import { takeTurn } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

/** A real server, built on the official SDK. */
const MATH = { command: process.execPath, args: [join(ROOT, 'out/servers/math.js')] }

/** Both starters are running already. The time lasts from the order until the starter says that all tools are listed. */
export async function serversStart(api) {
  const servers = Object.fromEntries(
    list(20, (index) => [`math-${index}`, { ...MATH, args: [...MATH.args, `${index}`] }]),
  )

  async function script() {
    using folder = createFolder()
    await using starter = await startScript(import.meta.resolve('../floors/start-servers.ts'), folder)
    await starter.order([])
    const start = performance.now()
    await starter.order(Object.values(servers))
    return performance.now() - start
  }

  async function app() {
    using folder = createFolder()
    await using window = await openWindow(folder, api)
    await pasteConfig(window, servers)
    await window.settle()
    return await addPasted(window, servers)
  }

  const [floor, figure] = await inTurn(3, [script, app])
  return [line('20 servers starting together', 'ms', figure, floor, { times: 1.2 })]
}

export async function manyTools(api) {
  async function kilobytes(servers, toolsEach) {
    using folder = createFolder()
    const catalog = addServers(folder, servers, toolsEach)
    await using window = await openWindow(folder, api)
    await window.serversRunning()
    const [{ bytes }] = await takeTurn(window)
    return [bytes / 1000, Buffer.byteLength(JSON.stringify(catalog)) / 1000]
  }
  return [
    line('the first request with 2,000 tools, against their catalog', 'KB', ...(await kilobytes(10, 200)), {
      times: 0.02,
    }),
    line('the first request with 10 tools, against their catalog', 'KB', ...(await kilobytes(1, 10))),
  ]
}
