// A scratch home and data folder, and the fixture servers that a test puts in it.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../..')

/** One of the official servers from npm, such as `filesystem`. */
export function officialServer(name, ...args) {
  return {
    command: process.execPath,
    args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
  }
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0)
    // Where nothing reaps orphans, a dead process stays in the table as a zombie.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

export function createScratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-test-')))
  const [home, data] = [join(root, 'home'), join(root, 'data')]
  mkdirSync(home)
  mkdirSync(data)
  let fixtures = 0

  /** Whole or not at all, since another process may be reading it. */
  function write(path, content, options = {}) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(`${path}.new`, content, options)
    renameSync(`${path}.new`, path)
    return path
  }

  /** See test/fixtures/server.ts for the options. */
  function fixture(options = {}) {
    const file = write(join(root, `fixture-${++fixtures}.json`), JSON.stringify(options))
    const received = () => {
      const text = existsSync(`${file}.received`) ? readFileSync(`${file}.received`, 'utf8') : ''
      return text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    }
    return {
      config: { command: process.execPath, args: [join(ROOT, 'test/fixtures/server.ts'), file] },
      set: (change) => write(file, JSON.stringify({ ...options, ...change })),
      received,
      calls: () =>
        received().flatMap(({ method, params }) =>
          method === 'tools/call' ? [{ name: params.name, args: params.arguments }] : [],
        ),
      pids: () => received().flatMap(({ started }) => started ?? []),
    }
  }

  return {
    root,
    home,
    data,
    write,
    fixture,
    serversFile: join(data, 'servers.json'),
    /** Takes configs, or fixtures. */
    setServers(servers) {
      const mcpServers = Object.fromEntries(
        Object.keys(servers).map((name) => [name, servers[name].config ?? servers[name]]),
      )
      write(join(data, 'servers.json'), JSON.stringify({ mcpServers }, null, 2))
    },
    /** Nothing of this machine's own environment. */
    variables: (api?) => ({
      HOME: home,
      PATH: '/usr/bin:/bin',
      SHELL: '/bin/sh',
      LANG: 'C.UTF-8',
      ...(api && { ANTHROPIC_API_KEY: api.key, ANTHROPIC_BASE_URL: api.url }),
    }),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  }
}
