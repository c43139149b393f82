// Opens the app against the scripted stand-in, in a scratch folder. It needs no key.
import { execa } from 'execa'
import { DEMO_MODEL, demoReply } from './demo-script.ts'
import { model, startStandIn } from './stand-in/index.ts'
import { ELECTRON } from './support/electron.ts'
import { createScratch, ROOT } from './support/scratch.ts'

const scratch = createScratch()
const api = await startStandIn({ models: [model(DEMO_MODEL, { display_name: 'Scripted demo' })], respond: demoReply })
const desktop = Object.entries(process.env).filter(([name]) =>
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SYSTEMROOT)$/i.test(name),
)

console.log('This demo is scripted: no model is involved, and its data is deleted when the window closes.')
// Control-C reaches the app too. Outliving it lets this script clean up.
process.on('SIGINT', () => {})
await execa(ELECTRON, [ROOT, `--user-data-dir=${scratch.data}`, ...process.argv.slice(2)], {
  env: { ...Object.fromEntries(desktop), ...scratch.variables(api), ANTHROPIC_MODEL: DEMO_MODEL },
  extendEnv: false,
  stdio: 'inherit',
  reject: false,
})
await api.close()
scratch.remove()
