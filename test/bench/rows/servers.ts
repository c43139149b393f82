// Many servers, and many tools.
import { join } from 'node:path'
import { officialServer, ROOT } from '../../support/scratch.ts'
import { createFolder } from '../inputs/folders.ts'
import { list } from '../inputs/random.ts'
import { addServers } from '../inputs/servers.ts'
import { addPasted, pasteConfig } from '../measure/importing.ts'
import { inTurn } from '../measure/samples.ts'
import { startScript } from '../measure/script.ts'
import { takeTurn } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

/** What people run. */
const official = (index) =>
  [officialServer('filesystem', ROOT), officialServer('memory'), officialServer('everything')][index % 3]
/** As quick to start as a server on the official SDK can be, so the starter's own work weighs most. */
const lightest = () => ({ command: process.execPath, args: [join(ROOT, 'out/servers/math.js')] })

/** Both starters are running already. The time lasts from the order until the starter says that all tools are listed. */
async function startTwenty(api, label, configOf) {
  // An import would take equal configs for the same server.
  const servers = Object.fromEntries(
    list(20, (index) => [`server-${index}`, { ...configOf(index), env: { NUMBER: `${index}` } }]),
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

  const [floor, figure] = await inTurn(7, [script, app])
  return line(label, 'ms', figure, floor, { times: 1.2 })
}

export async function serversStart(api) {
  return [
    await startTwenty(api, '20 official servers starting together', official),
    await startTwenty(api, '20 of the lightest servers starting together', lightest),
  ]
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
