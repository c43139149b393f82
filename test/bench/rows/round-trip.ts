// From the end of a `tool_use` reply to the arrival of the next request, for a granted call, on the stand-in's clock.
import { reply } from '../../stand-in/index.ts'
import { chats, createFolder, lastWordsOf, rules, titleOf } from '../inputs/folders.ts'
import { list, seeded } from '../inputs/random.ts'
import { addWorkServer, echoCall, grantWork, startHttpServer } from '../inputs/servers.ts'
import { inTurn, repeat } from '../measure/samples.ts'
import { startScript } from '../measure/script.ts'
import { takeTurn } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

/** Enough to outlast a slow spell of the machine, which costs the app more than the floor. */
const ROUNDS = 21
/** As many as one message allows. */
const CALLS = 7
/** Each in a chat of its own, so that the chats keep their size. The first only warms up. */
const TURNS = 6

const gaps = (timings) => timings.slice(1).map(({ receivedAt }, index) => receivedAt - timings[index].endedAt)
const callsOf = (turn, folder) => list(CALLS, (index) => echoCall(seeded(`call ${turn} ${index}`), folder))

function checkEchoed(api) {
  const results = api.requests.slice(-CALLS).map(({ messages }) => messages.at(-1).content[0])
  const failed = results.find((result) => result.is_error || !JSON.stringify(result).includes('example.com'))
  if (failed) throw new Error(`A call did not run: ${JSON.stringify(failed)}`)
}

/** The app and the bare loop. The loop starts each turn with the very request that the app did, so it goes second. */
function sides(api, { messages = 20, ruleCount = 1, server } = {}) {
  const firstRequests = []

  async function app() {
    using folder = createFolder(chats(TURNS, messages), rules(ruleCount - 1))
    addWorkServer(folder, server)
    await using window = await openWindow(folder, api)
    await grantWork(window)
    const turns = await repeat(TURNS, async (turn) => {
      if (turn > 0) await window.time(() => window.chatLink(titleOf(turn)).click(), { text: lastWordsOf(turn) })
      await window.settle()
      const timings = await takeTurn(window, ...callsOf(turn, folder))
      checkEchoed(api)
      firstRequests[turn] = api.requests.at(-timings.length)
      return gaps(timings)
    })
    return turns.slice(1).flat()
  }

  async function loop() {
    using folder = createFolder()
    const config = addWorkServer(folder, server)
    await using script = await startScript(import.meta.resolve('../floors/loop.ts'), folder, api)
    const turns = await repeat(TURNS, async (turn) => {
      api.script(...callsOf(turn, folder), reply('Done.'))
      await script.order({ server: config, request: firstRequests[turn] })
      checkEchoed(api)
      return gaps(api.timings.slice(-CALLS - 1))
    })
    return turns.slice(1).flat()
  }
  return [app, loop]
}

export async function roundTrip(api) {
  const [app, loop] = await inTurn(ROUNDS, sides(api))
  return [line('end of a tool_use reply to the next request', 'ms', app, loop, { times: 4 })]
}

export async function httpRoundTrip(api) {
  using server = await startHttpServer()
  const [app, loop] = await inTurn(ROUNDS, sides(api, { server: server.config }))
  return [line('a round trip over HTTP', 'ms', app, loop, { times: 4 })]
}

export async function longRoundTrip(api) {
  const [short, shortLoop, long, longLoop] = await inTurn(ROUNDS, [...sides(api), ...sides(api, { messages: 500 })])
  const sending = Math.max(0, longLoop - shortLoop)
  return [
    line('a round trip at 500 messages, less the longer sending, against 20', 'ms', long - sending, short, {
      times: 1.5,
    }),
    line('the longer sending: what those messages add to the bare loop', 'ms', sending),
  ]
}

export async function manyRules(api) {
  const [one, many] = await inTurn(ROUNDS, [sides(api)[0], sides(api, { ruleCount: 1000 })[0]])
  return [line('a round trip with 1,000 rules, against one', 'ms', many, one, { times: 1.2 })]
}
