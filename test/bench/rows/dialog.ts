import { reply } from '../../stand-in/index.ts'
import { chats, createFolder } from '../inputs/folders.ts'
import { seeded } from '../inputs/random.ts'
import { addWorkServer, echoCall } from '../inputs/servers.ts'
import { median, repeat } from '../measure/samples.ts'
import { newEnding, send, turnEnded } from '../measure/turns.ts'
import { openWindow } from '../measure/window.ts'
import { line } from '../report.ts'

const FRAME_MS = 1000 / 60
/** A model takes a moment, in which the window draws the message that was sent. */
const DELTA_MS = 20

/** From the end of a reply with a call to the frame that shows its dialog. */
export async function dialog(api) {
  using folder = createFolder(chats(1, 20))
  addWorkServer(folder)
  await using window = await openWindow(folder, api)
  await window.serversRunning()
  const random = seeded('dialog')

  const delays = await repeat(15, async () => {
    const ending = newEnding()
    api.script({ ...echoCall(random, folder), deltaMs: DELTA_MS }, reply(ending))
    const { shownAt } = await send(window, { selector: '[role="dialog"][aria-label^="Approve "]' })
    const delay = shownAt - api.timings.at(-1).endedAt
    await window.time(() => window.button('Allow once').click(), { text: ending })
    await turnEnded(window)
    return delay
  })
  return [
    line('end of a reply to its dialog on screen, against one frame', 'ms', median(delays), FRAME_MS, { times: 3 }),
    line('the first dialog after a launch (one sample)', 'ms', delays[0], FRAME_MS),
  ]
}
