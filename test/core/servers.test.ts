import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readLines } from '../../src/main/mcp/lines.ts'
import { joinCommandLine } from '../../src/shared/command-line.ts'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { isAlive, officialServer, ROOT } from '../support/scratch.ts'
import { setUp } from '../support/setup.ts'

const stateOf = (app, name = 'a') => expect.poll(async () => (await app.server(name))?.state)
const toolsOf = (app, name = 'a') => expect.poll(async () => (await app.server(name)).tools?.map((tool) => tool.name))

describe('starting', () => {
  test('servers that hang at their start hold no other back', async () => {
    const { open, fixture } = await setUp()
    const mute = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] }
    const hanging = Array.from({ length: availableParallelism() + 2 }, (_, n) => [`mute${n}`, mute])
    const app = await open({ ...Object.fromEntries(hanging), a: fixture() })
    await stateOf(app).toBe('running')
    await stateOf(app, 'mute0').toBe('starting')
  })

  test('a server gets a basic environment and its own, with variables and ~ expanded, and never the key', async () => {
    const { api, open, fixture, scratch } = await setUp()
    const { command, args } = fixture({ tools: ['env'] }).config
    scratch.write(join(scratch.home, 'app/.env'), `FROM_FILE=file\nCOPY=${api.key}\n`)
    const env = { A: '${SET}', B: '${UNSET:-default}', C: '${env:SET}/$&', D: '${FROM_FILE}' }
    const variables = {
      ...scratch.variables(api),
      SET: 'set',
      https_proxy: 'http://me:made-up-password@127.0.0.1:1',
      LC_TIME: 'C',
      OTHER_TOKEN: 'private',
    }
    const app = await open(
      { a: { command, args: [...args, '~/x', '--dir=~/y', 'a~b', 'a&b', ''], env, envFile: '.env', cwd: '~/app' } },
      { variables },
    )
    const seen = JSON.parse((await app.tryTool('a', 'env')).parts[0].text)
    expect(seen.args).toEqual([`${scratch.home}/x`, `--dir=${scratch.home}/y`, 'a~b', 'a&b', ''])
    expect(seen.cwd).toBe(join(scratch.home, 'app'))
    expect(seen.env).toMatchObject({
      A: 'set',
      B: 'default',
      C: 'set/$&',
      D: 'file',
      FROM_FILE: 'file',
      https_proxy: 'http://me:[secret hidden]@127.0.0.1:1',
      LC_TIME: 'C',
    })
    expect(Object.keys(seen.env).filter((name) => /ANTHROPIC|COPY|OTHER|ELECTRON|^SET/.test(name))).toEqual([])
  })

  test("a command is found in a folder that only the shell's profile adds, and may be written as one line", async () => {
    const { open, fixture, scratch } = await setUp()
    const { command, args } = fixture().config
    scratch.write(join(scratch.home, 'my bin/tool'), `#!/bin/sh\nexec ${joinCommandLine([command])} "$@"\n`, {
      mode: 0o755,
    })
    scratch.write(join(scratch.home, '.profile'), 'echo Welcome\nexport PATH="$HOME/my bin:$PATH"\n')
    await stateOf(await open({ a: { command: joinCommandLine(['tool', ...args]) } })).toBe('running')
  })

  test("the system's kind of shim, in a folder with a space, gets its arguments unchanged", async () => {
    const { open, fixture, scratch } = await setUp()
    const { command, args } = fixture({ tools: ['env'] }).config
    const folder = join(scratch.home, 'A B')
    if (process.platform === 'win32') scratch.write(join(folder, 'demo.cmd'), `@"${command}" %*\r\n`)
    else scratch.write(join(folder, 'demo'), `#!/bin/sh\nexec "${command}" "$@"\n`, { mode: 0o755 })
    const given = ['C:\\My Notes', 'a&b']
    const app = await open({ a: { command: 'demo', args: [...args, ...given], env: { PATH: folder } } })
    expect(JSON.parse((await app.tryTool('a', 'env')).parts[0].text).args).toEqual(given)
  })

  test.each([
    [
      { command: 'uvx', env: { PATH: '/nowhere:/elsewhere' } },
      /"uvx" was not found. It comes with uv.*\nLooked in: \/nowhere, \/elsewhere/,
    ],
    [{ command: '/no/such/program' }, /\/no\/such\/program does not exist/],
    [{ command: 'true', env: { A: '${UNSET}' } }, /The variable UNSET is not set/],
    [{ command: 'true', env: { A: '${ANTHROPIC_API_KEY}' } }, /the model's key/],
    [{ command: 'true', cwd: '/no/such/folder' }, /working folder \/no\/such\/folder does not exist/],
    [{ command: 'true', envFile: '/no/such.env' }, /env file \/no\/such.env does not exist/],
    [
      { command: 'sh', args: ['-c', 'echo missing KEY >&2; exit 2'] },
      /exited with code 2. Its last words:\nmissing KEY/,
    ],
    [{ command: 'sleep', args: ['100'], startTimeoutSeconds: 0.2 }, /did not answer within 0.2 s/],
    [{ args: ['x'] }, /neither a "command" nor a "url"/],
  ])('a failure names its cause, and harms no other server: %j', async (config, cause) => {
    const { open, fixture } = await setUp()
    const app = await open({ a: config, b: fixture() })
    await stateOf(app).toBe('failed')
    expect((await app.server('a')).error).toMatch(cause)
    expect((await app.tryTool('b', 'echo')).outcome).toBe('ok')
  })

  test.each(['Starting up\n{"level":"info"}\n', 'Loading...'])(
    'a banner on stdout goes to the log, and the server works: %j',
    async (banner) => {
      const { open, fixture } = await setUp()
      const app = await open({ a: fixture({ banner }) })
      await stateOf(app).toBe('running')
      expect(await app.journal('a', 'log')).toContain(banner.trim())
    },
  )

  test.each(['exit', 'silence'])(
    'a server that meets any other first message than initialize with %s connects',
    async (unlessInitializeFirst) => {
      const { open, fixture } = await setUp()
      const server = fixture({ unlessInitializeFirst })
      await stateOf(await open({ a: server })).toBe('running')
      expect(server.received().map(({ method }) => method)).toEqual([
        undefined,
        'initialize',
        'notifications/initialized',
        'tools/list',
      ])
    },
  )

  test('a server of the 2026 revision alone runs in one process, and its list changes live', async () => {
    const { open, scratch } = await setUp()
    const starts = join(scratch.root, 'starts')
    const app = await open({
      a: { command: process.execPath, args: [join(ROOT, 'test/fixtures/new-era-server.ts'), starts] },
    })
    expect((await app.tryTool('a', 'greet', { name: 'you' })).parts).toEqual([{ type: 'text', text: 'Hello, you' }])
    expect((await app.request('server.facts', { server: 'a' })).protocol).toBe('2026-07-28')
    await app.tryTool('a', 'grow')
    await toolsOf(app).toContain('grown')
    expect(readFileSync(starts, 'utf8').trim().split('\n')).toHaveLength(1)
  })

  test('a known server starts on first use, once for two chats, and its list is refreshed then', async () => {
    const { api, open, fixture } = await setUp({
      respond: (request) => (request.messages.length === 1 ? reply(call('a__echo', {})) : reply('Done.')),
    })
    const [server, eager] = [fixture(), fixture()]
    const first = await open({ a: server, eager: { ...eager.config, startWithApp: true } })
    await stateOf(first).toBe('running')
    await stateOf(first, 'eager').toBe('running')
    server.set({ tools: ['echo', 'newer'] })

    const app = await open()
    await stateOf(app, 'eager').toBe('running')
    expect(await app.server('a')).toMatchObject({ state: 'idle', tools: [{ name: 'echo' }] })
    await app.send('One')
    await app.request('chat.new')
    await app.send('Two')
    await app.asked(2)
    await app.allow()
    await app.allow()
    await expect.poll(() => api.requests).toHaveLength(4)
    expect(server.pids()).toHaveLength(2)
    await toolsOf(app).toEqual(['echo', 'newer'])
  })
})

describe('running', () => {
  test('tools come in pages, and a later one with a notification', async () => {
    const { open, fixture } = await setUp()
    const server = fixture({ tools: ['notify', 'two', 'three'], pageSize: 2 })
    const app = await open({ a: server })
    await toolsOf(app).toEqual(['notify', 'two', 'three'])
    server.set({ tools: ['notify', 'two', 'three', 'four'] })
    await app.tryTool('a', 'notify', { method: 'notifications/tools/list_changed' })
    await toolsOf(app).toContain('four')
  })

  test('a call during which the server exits is unknown and not repeated, and the server comes back', async () => {
    const { api, open, fixture } = await setUp()
    const server = fixture({ tools: ['echo', 'exit'] })
    const app = await open({ a: server })
    api.script(reply(call('a__echo', {}), call('a__exit', {})), reply('Oh.'))
    await app.turn()
    expect(toolResults(api.requests[1])[1].text).toMatch(/exited with code 3.*outcome of this call is unknown/s)
    expect((await app.record())[0].outcome).toBe('unknown')
    await expect.poll(server.pids).toHaveLength(2)
    await stateOf(app).toBe('running')
    expect(server.calls().map(({ name }) => name)).toEqual(['echo', 'exit'])
  })

  test('a crash loop stops after growing pauses and says so, until the user restarts it', async () => {
    const { open, fixture } = await setUp()
    const server = fixture({ tools: ['exit'] })
    const app = await open({ a: server })
    await stateOf(app).toBe('running')
    server.set({ exitCode: 5 })
    await app.tryTool('a', 'exit')
    await expect.poll(async () => (await app.server('a')).state, { timeout: 50_000 }).toBe('failed')
    expect((await app.server('a')).error).toMatch(/failed 6 times in a row.*code 5/)
    server.set({})
    await app.request('server.restart', { server: 'a' })
    await stateOf(app).toBe('running')
  })

  test('100 MB with no newline stops that server alone', async () => {
    const { open, fixture } = await setUp()
    const server = fixture({ tools: ['flood'] })
    const app = await open({ a: server, b: fixture() })
    expect((await app.tryTool('a', 'flood')).parts[0].text).toContain('larger than 64 MB')
    expect((await app.server('a')).state).toBe('failed')
    await expect.poll(() => server.pids().filter(isAlive)).toEqual([])
    expect((await app.tryTool('b', 'echo')).outcome).toBe('ok')
  })

  test.each([
    ['switching off', (app) => app.change('a', { disabled: true })],
    ['a restart', (app) => app.request('server.restart', { server: 'a' })],
    ['removing', (app) => app.request('server.remove', { server: 'a' })],
    ['quitting', (app) => app.close()],
  ])('no process is left after %s, even one that ignores SIGTERM', async (_what, end) => {
    const { open, fixture } = await setUp()
    const server = fixture({ stubbornChild: true })
    const app = await open({ a: server })
    await stateOf(app).toBe('running')
    const pids = server.pids()
    expect(pids.filter(isAlive)).toHaveLength(2)
    await end(app)
    await expect.poll(() => pids.filter(isAlive)).toEqual([])
  })

  test.each([
    ['a restart', (app) => app.request('server.restart', { server: 'a' })],
    ['an edit', (app) => app.change('a', { env: { A: '1' } })],
    ['a rename', (app) => app.change('a', {}, 'b')],
  ])('after %s, the new process starts only when the old one is gone', async (_what, change) => {
    const { open, fixture } = await setUp()
    const server = fixture({ stubbornChild: true })
    const app = await open({ a: server })
    await stateOf(app).toBe('running')
    const [old] = server.pids()
    await change(app)
    await expect.poll(() => server.pids().length, { interval: 5 }).toBeGreaterThan(2)
    expect(isAlive(old)).toBe(false)
  })

  test('10,000 tools are taken and one more is refused, and a list that failed is asked for again', async () => {
    const { open, fixture } = await setUp()
    const tools = ['notify', ...Array.from({ length: 9999 }, (_, n) => `t${n}`)]
    const server = fixture({ tools, pageSize: 4000 })
    const app = await open({ a: server })
    await stateOf(app).toBe('running')
    await toolsOf(app).toHaveLength(10_000)
    server.set({ tools: [...tools, 'more'] })
    await app.tryTool('a', 'notify', { method: 'notifications/tools/list_changed' })
    expect((await app.tryTool('a', 't1')).parts[0].text).toContain('more than 10,000 tools')
    server.set({ tools: ['t1'] })
    expect((await app.tryTool('a', 't1')).outcome).toBe('ok')
  })

  test.each([
    [200, 'ok', '{"a":1}'],
    [201, 'unknown', '200 levels'],
  ])('an answer %i levels deep is %s', async (levels, outcome, words) => {
    const { open, fixture } = await setUp()
    // The message and its result are two of the levels.
    const structuredContent = JSON.parse(`${'{"a":'.repeat(levels - 2)}1${'}'.repeat(levels - 2)}`)
    const app = await open({ a: fixture({ tools: ['give'], result: { content: [], structuredContent } }) })
    expect(await app.tryTool('a', 'give')).toMatchObject({ outcome, parts: [{ text: expect.stringContaining(words) }] })
  })

  test.each([
    [100_000, 'ok', 'x\nx'],
    [100_001, 'unknown', 'more than 100,000 parts'],
  ])('an answer of %i blocks is %s', async (length, outcome, words) => {
    const { open, fixture } = await setUp()
    const content = Array.from({ length }, () => ({ type: 'text', text: 'x' }))
    const app = await open({ a: fixture({ tools: ['give'], result: { content } }) })
    expect(await app.tryTool('a', 'give')).toMatchObject({ outcome, parts: [{ text: expect.stringContaining(words) }] })
  })

  test('the trace has timings, can be searched, and keeps its last 2 MB', async () => {
    const { open, fixture } = await setUp()
    const app = await open({ a: fixture() })
    const read = (query) => app.request('server.journal', { server: 'a', which: 'trace', query, limit: 10_000 })
    await app.tryTool('a', 'echo', { word: 'needle' })
    expect(await read('NEEDLE')).toMatchObject([
      { source: 'sent', method: 'tools/call' },
      { source: 'received', method: 'tools/call', durationMs: expect.any(Number) },
    ])
    for (let n = 0; n < 60; n++) await app.tryTool('a', 'echo', { text: 'x'.repeat(30_000) })
    expect(await read('needle')).toEqual([])
    expect((await app.journal('a', 'trace')).length).toBeLessThan(2 * 1024 * 1024)
  })
})

test('the official filesystem, memory and everything servers work, with no tool set aside', async () => {
  const { api, open, scratch } = await setUp()
  scratch.write(join(scratch.home, 'a.txt'), 'Contents')
  const memory = { ...officialServer('memory'), env: { MEMORY_FILE_PATH: join(scratch.home, 'memory.jsonl') } }
  const app = await open({
    files: officialServer('filesystem', scratch.home),
    memory,
    all: officialServer('everything'),
  })
  for (const server of ['files', 'memory', 'all']) {
    await stateOf(app, server).toBe('running')
    expect((await app.request('server.facts', { server })).setAside).toEqual([])
  }
  api.script(
    reply(
      call('files__read_text_file', { path: join(scratch.home, 'a.txt') }),
      call('memory__create_entities', { entities: [{ name: 'Gate', entityType: 'thing', observations: ['tall'] }] }),
      call('memory__read_graph', {}),
      call('all__get-tiny-image', {}),
    ),
    reply('Done.'),
  )
  await app.turn()
  const [file, , graph, image] = toolResults(api.requests[1])
  expect([file.text, graph.text]).toEqual(['Contents', expect.stringContaining('tall')])
  expect(image.content.map(({ type }) => type)).toContain('image')
})

test.each([
  ['math', 'add', { a: 0.1, b: 0.2 }, 'ok', '0.3'],
  ['math', 'multiply', { a: 123_456_789_012, b: 987_654_321_098 }, 'ok', 'about 1.21932631136586e+23'],
  ['notes', 'recall', { key: 'constructor' }, 'ok', 'not found'],
  ['docs', 'list_docs', {}, 'ok', 'estimate.md\nplan.md\nrisks.md'],
  ['docs', 'read_doc', { name: '../servers.json' }, 'error', expect.stringContaining('no document named')],
  [
    'docs',
    'edit_doc',
    { name: 'estimate.md', old_text: 'one week', new_text: '' },
    'error',
    expect.stringContaining('stands 2 times'),
  ],
])('the bundled %s server answers %s %j', async (server, tool, args, outcome, text) => {
  const app = await (await setUp()).open()
  expect(await app.tryTool(server, tool, args)).toMatchObject({ outcome, parts: [{ text }] })
})

test('lines come out whole however their bytes arrive, up to the limit', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '😀'), maxLength: 4 }))
  await fc.assert(
    fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), async (sent, size) => {
      const bytes = Buffer.from(sent.map((line) => `${line}\n`).join(''))
      const count = Math.ceil(bytes.length / size)
      const stream = Readable.from(Array.from({ length: count }, (_, n) => bytes.subarray(n * size, (n + 1) * size)))
      const seen = []
      const note = (line) => seen.push(typeof line === 'string' ? line : null)
      readLines(stream, 12, note, note)
      await once(stream, 'end')
      const tooLong = sent.findIndex((line) => Buffer.byteLength(line) > 12)
      if (tooLong === -1) expect(seen).toEqual(sent)
      else expect(seen.slice(0, tooLong + 1)).toEqual([...sent.slice(0, tooLong), null])
    }),
    { seed: 7, numRuns: 500 },
  )
})
