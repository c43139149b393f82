// Retakes the README's picture, from the scripted demo.
import { join } from 'node:path'
import { demoReply } from './demo-script.ts'
import { startStandIn } from './stand-in/index.ts'
import { launchApp } from './support/electron.ts'
import { createScratch, ROOT } from './support/scratch.ts'

const scratch = createScratch()
// The window uses the desktop's font, and a virtual display has no desktop.
scratch.write(join(scratch.home, '.config/gtk-3.0/settings.ini'), '[Settings]\ngtk-font-name=Inter 10\n')
const api = await startStandIn({ respond: demoReply })
const { page, send, decide, button, conversation, quit } = await launchApp(scratch, api)
await page.setViewportSize({ width: 1000, height: 620 })

await send("Multiply 17 by 23, then save the answer under the key 'magic'")
await decide('math · multiply')
await decide('notes · save')
await button('Send').waitFor()
await button('New chat').click()
await conversation.getByText('What shall we do?').waitFor()
await send('Change the testing period in the estimate to four weeks and show me')
await button('Review all').click({ trial: true })
await page.mouse.move(500, 20)
await page.screenshot({ path: join(ROOT, 'docs/screenshot.png') })

await quit()
await api.close()
scratch.remove()
