// Launching, idling, and the app's size.
import { cpSync, existsSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { ELECTRON } from '../../support/electron.ts'
import { ROOT } from '../../support/scratch.ts'
import { chats, createFolder } from '../inputs/folders.ts'
import { addServers } from '../inputs/servers.ts'
import { coldStart } from '../measure/cold-start.ts'
import { memoryOf, processorShare, settle } from '../measure/processes.ts'
import { inTurn, sum } from '../measure/samples.ts'
import { takeTurn } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

const BARE_WINDOW = fileURLToPath(import.meta.resolve('../floors/window.cjs'))
const PACKAGED = join(ROOT, 'dist/linux-unpacked/gatehouse')
const GROWN = '50 servers and 10,000 chats, against 3 and 10'
const LAUNCHES = 9
/** V8 tidies its heaps some eight seconds after a start. Idling begins after that. */
const IDLE_AFTER_MS = 10_000
const IDLE_FOR_MS = 4000

/** A command with a data folder that it has used before, so that Chromium's caches are there. */
async function used(command, folder, api) {
  await using first = await coldStart(command, folder, api)
  await settle(first.pid)
  return { start: () => coldStart(command, folder, api), [Symbol.dispose]: folder.remove }
}

/** The app has met its servers, and opens into a chat in which it has answered. */
async function usedApp(command, api, { servers, chatCount }) {
  const folder = createFolder(chats(chatCount, 10))
  addServers(folder, servers, 12)
  {
    await using window = await openWindow(folder, api)
    await window.serversRunning()
    await takeTurn(window)
  }
  return used(command, folder, api)
}

const USUAL = { servers: 3, chatCount: 10 }

async function compareThree(api, rounds, measure) {
  using floor = await used([ELECTRON, BARE_WINDOW], createFolder(), api)
  using usual = await usedApp([ELECTRON, ROOT], api, USUAL)
  using grown = await usedApp([ELECTRON, ROOT], api, { servers: 50, chatCount: 10_000 })
  return await inTurn(
    rounds,
    [floor, usual, grown].map((side) => () => measure(side)),
  )
}

async function timeLaunch(side) {
  await using running = await side.start()
  return running.launchMs
}

export async function launch(api) {
  const [floor, usual, grown] = await compareThree(api, LAUNCHES, timeLaunch)
  return [
    line('launch, until the message box takes input', 'ms', usual, floor, { times: 1.4 }),
    line(`launch with ${GROWN}`, 'ms', grown, usual, { times: 1.1 }),
  ]
}

/** The bare window in a runtime of its own, since a packaged app starts without Electron's default app. */
function packageBareWindow(folder) {
  const runtime = join(folder.root, 'runtime')
  cpSync(dirname(ELECTRON), runtime, { recursive: true })
  cpSync(dirname(BARE_WINDOW), join(runtime, 'resources/app'), { recursive: true })
  folder.write(
    join(runtime, 'resources/app/package.json'),
    JSON.stringify({ name: 'floor', main: basename(BARE_WINDOW) }),
  )
  return join(runtime, basename(ELECTRON))
}

export async function packagedLaunch(api) {
  if (!existsSync(PACKAGED)) throw new Error('The packaged app is not built. Run `npm run package` first.')
  const folder = createFolder()
  using bare = await used([packageBareWindow(folder)], folder, api)
  using app = await usedApp([PACKAGED], api, USUAL)
  const [floor, figure] = await inTurn(LAUNCHES, [() => timeLaunch(bare), () => timeLaunch(app)])
  return [line('launch of the packaged app', 'ms', figure, floor, { times: 1.4 })]
}

export async function idle(api) {
  const [floor, usual, grown] = await compareThree(api, 3, async (side) => {
    await using running = await side.start()
    await sleep(IDLE_AFTER_MS)
    return { share: await processorShare(running.pid, IDLE_FOR_MS), memory: memoryOf(running.pid) }
  })
  return [
    line('idle memory (PSS, servers apart)', 'MiB', usual.memory, floor.memory, { times: 1.2 }),
    line(`idle memory with ${GROWN}`, 'MiB', grown.memory, usual.memory, { times: 1.1 }),
    // The target is the floor itself, so it needs a margin for noise.
    line('idle CPU, of one core', '%', usual.share, floor.share, { plus: 0.1 }),
  ]
}

export function files() {
  const entries = readdirSync(join(ROOT, 'out'), { recursive: true, withFileTypes: true })
  const sizes = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => statSync(join(parentPath, name)).size)
  return [line("the app's own files", 'MB', sum(sizes) / 1e6, undefined, { atMost: 7 })]
}
