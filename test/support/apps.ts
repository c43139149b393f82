import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './scratch.ts'

/** The least that is an app. A test drives it through `rpc` and `notify`, and reads what it was told in `heard`. */
const PAGE = `<!doctype html><html lang="en"><title>Fixture</title>
<input aria-label="Field"><button>Press</button><output></output>
<script>
  const answers = new Map()
  window.heard = {}
  window.notify = (method, params, id) => parent.postMessage({ jsonrpc: '2.0', id, method, params }, '*')
  window.rpc = (method, params) => new Promise((resolve) => notify(method, params, answers.set(answers.size + 1, resolve).size))
  onmessage = ({ data }) => {
    if (!data.method) return answers.get(data.id)(data.result ?? data.error)
    heard[data.method.split('/').at(-1)] = data.params
    if (heard['tool-result']) document.querySelector('output').textContent = 'Ready'
  }
  rpc('ui/initialize', {}).then(() => notify('ui/notifications/initialized'))
</script>`

/** See test/fixtures/app-server.ts. */
export function appFixture(scratch, options = {}, name = 'app') {
  const file = join(scratch.root, `${name}.json`)
  const set = (change) => scratch.write(file, JSON.stringify({ html: PAGE, ...options, ...change }))
  set({})
  return {
    config: { command: process.execPath, args: [join(ROOT, 'test/fixtures/app-server.ts'), file] },
    set,
    calls: () => (existsSync(`${file}.calls`) ? readFileSync(`${file}.calls`, 'utf8').trim().split('\n') : []),
  }
}
