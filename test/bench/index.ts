// npm run bench                      every row that has a target
// npm run bench -- everything-else   what else a user can do, at a usual size and at ten times that
// npm run bench -- NAME...           only those benchmarks
// It reads /proc, so it needs Linux. Run it on a quiet machine: even memory figures change while another Electron runs.
import { startStandIn } from '../stand-in/index.ts'
import * as chatActions from './actions/chats.ts'
import * as pageActions from './actions/pages.ts'
import * as serverActions from './actions/servers.ts'
import { sitting } from './actions/sitting.ts'
import { describeMachine, formatTable } from './report.ts'
import { dialog } from './rows/dialog.ts'
import { largeCode, largeInput, largeProse, largeResult } from './rows/large.ts'
import { files, idle, launch, packagedLaunch } from './rows/launch.ts'
import { longChat, search } from './rows/many-messages.ts'
import { httpRoundTrip, longRoundTrip, manyRules, roundTrip } from './rows/round-trip.ts'
import { manyTools, serversStart } from './rows/servers.ts'
import { stream } from './rows/stream.ts'

const GROUPS = {
  targets: {
    launch,
    'packaged-launch': packagedLaunch,
    idle,
    files,
    stream,
    'round-trip': roundTrip,
    'http-round-trip': httpRoundTrip,
    'long-round-trip': longRoundTrip,
    'many-rules': manyRules,
    dialog,
    'servers-start': serversStart,
    'many-tools': manyTools,
    'long-chat': longChat,
    search,
    'large-prose': largeProse,
    'large-code': largeCode,
    'large-input': largeInput,
    'large-result': largeResult,
  },
  'everything-else': {
    'first-message': chatActions.firstMessage,
    'switch-chats': chatActions.switchChats,
    'type-in-stream': chatActions.typeInStream,
    'many-streams': chatActions.manyStreams,
    diff: chatActions.diff,
    palette: pageActions.palette,
    record: pageActions.record,
    trace: pageActions.trace,
    import: serverActions.importServers,
    quit: serverActions.quit,
    sitting,
  },
}
const BENCHMARKS = Object.assign({}, ...Object.values(GROUPS))

function chosenNames(words) {
  const names = words.flatMap((word) => (Object.hasOwn(GROUPS, word) ? Object.keys(GROUPS[word]) : word))
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name))
  if (!unknown) return names
  console.error(`There is no benchmark named "${unknown}". Name a group, or some of its members:`)
  for (const [group, members] of Object.entries(GROUPS)) console.error(`  ${group}: ${Object.keys(members).join(' ')}`)
  process.exit(2)
}

/** A benchmark takes a stand-in of its own, and gives lines of the table. */
async function run(name) {
  const api = await startStandIn()
  try {
    const lines = await BENCHMARKS[name](api)
    if (api.refusals.length > 0) throw new Error('The stand-in refused a request.')
    return lines.map((line) => ({ name, ...line }))
  } catch (error) {
    console.error(error, ...api.refusals)
    process.exitCode = 1
    return [{ name, label: error.message.split('\n')[0], result: 'NOT MEASURED' }]
  } finally {
    await api.close()
  }
}

const names = chosenNames(process.argv.length > 2 ? process.argv.slice(2) : ['targets'])
const machine = describeMachine()
const lines = []
for (const name of names) {
  const start = performance.now()
  lines.push(...(await run(name)))
  console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`)
}
console.log(`\n${machine}\n\n${formatTable(lines)}`)
