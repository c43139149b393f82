import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { call, reply } from '../stand-in/index.ts'
import { filesOf, installedFiles, MANIFEST, packBundle, zipBundle } from '../support/bundles.ts'
import { setUp } from '../support/setup.ts'

const TOKEN = 'pa$$word-${HOME}-0123456789'
const hex = (text) => Buffer.from(text).toString('hex')
const runs = (mcp_config, type = 'node', entry_point = 'server/index.js') => ({
  server: { type, entry_point, mcp_config },
})

async function setUpBundles(overrides?) {
  const { scratch, api, open } = await setUp()
  const app = await open({}, overrides?.(scratch))
  const zip = (change?, files?) => zipBundle(scratch, { ...filesOf(change), ...files })
  const preview = (path) => app.request('bundle.preview', { path })
  async function install(path = zip(), values = { token: [TOKEN] }) {
    const bundle = await preview(path)
    await app.request('bundle.install', { id: bundle.id, name: bundle.name, values: { ...bundle.values, ...values } })
  }
  async function greet() {
    api.script(reply(call('greeter__greet', { name: 'Ada' })), reply('Done.'))
    await app.turn()
    return JSON.parse(app.results().at(-1).parts[0].text)
  }
  return { scratch, api, open, app, zip, preview, install, greet }
}

describe('installing', () => {
  test('a bundle of the official tool is shown, then installed with its settings, and answers', async () => {
    const { scratch, app, preview, install, greet } = await setUpBundles()
    const path = packBundle(scratch)
    const bundle = await preview(path)
    expect(bundle).toMatchObject({ title: 'Greeter', author: MANIFEST.author, tools: MANIFEST.tools, lacks: [] })
    expect(bundle.values.folders).toEqual([`${scratch.home}/a`])
    expect(installedFiles(scratch)).toEqual([])

    await install(path, { token: [TOKEN], folders: ['/one', '', '/two words'] })
    expect(await greet()).toEqual({
      args: ['/one', '/two words', '--loud=false'],
      GREETING: 'Hello',
      token: hex(TOKEN),
      ELECTRON_RUN_AS_NODE: '1',
    })
    const note = join(scratch.data, 'bundles', `${(await app.server('greeter')).config.bundle}.json`)
    const written = [scratch.serversFile, note].map((file) => readFileSync(file, 'utf8'))
    expect(JSON.stringify([written, app.updates, await preview(path)])).not.toContain('word-')
  })

  test("the command that is shown is the one that is saved, with this platform's overrides", async () => {
    const { app, zip, preview } = await setUpBundles()
    const platform_overrides = { [process.platform]: { args: ['./server/index.js', 'here'], env: { B: '${/}' } } }
    const bundle = await preview(
      zip({ ...runs({ command: 'node', env: { A: 'a' }, platform_overrides }), user_config: {} }),
    )
    const shown = await app.request('bundle.command', { id: bundle.id, values: {} })
    expect(shown).toMatchObject({
      command: 'gatehouse-node',
      args: [`\${dataFolder}/bundles/${shown.bundle}/server/index.js`, 'here'],
      env: { A: 'a', B: '/' },
    })
    await app.request('bundle.install', { id: bundle.id, name: 'mine', values: {} })
    expect((await app.server('mine')).config).toEqual(shown)
  })

  test('opening another bundle ends the reading of the first', async () => {
    const { zip, preview } = await setUpBundles()
    const [large, small] = [zip({}, { data: 'x'.repeat(2 ** 24) }), zip()]
    const outcomes = await Promise.allSettled([preview(large), preview(small)])
    expect(outcomes).toMatchObject([{ status: 'rejected' }, { value: { files: 2 } }])
  })

  test('a signature after the archive is passed over', async () => {
    const { scratch, install, greet } = await setUpBundles()
    const path = packBundle(scratch)
    appendFileSync(path, 'MCPB_SIG_V1\x04\0\0\0fakeMCPB_SIG_END')
    await install(path)
    expect(await greet()).toMatchObject({ GREETING: 'Hello' })
  })

  test('a binary runs although its zip does not mark it as a program', async () => {
    const { zip, install, greet } = await setUpBundles()
    const script = `#!/bin/sh\nexec "${process.execPath}" "$(dirname "$0")/index.js" binary`
    await install(zip(runs({ command: 'server/run' }, 'binary', 'server/run'), { 'server/run': script }))
    expect(await greet()).toEqual({ args: ['binary'] })
  })

  test.each([
    [{}, 'Enter a value for "Access token".'],
    [{ token: [TOKEN], limit: ['10'] }, '"Limit" must be at most 9.'],
    [{ token: [TOKEN], limit: ['0'] }, '"Limit" must be at least 1.'],
    [{ token: [TOKEN], limit: ['many'] }, '"Limit" must be a number.'],
    [{ token: [TOKEN], greeting: ['${secret:OTHER-1}'] }, 'a variable that a bundle may not use'],
  ])('the values %j are refused', async (values, cause) => {
    const { scratch, zip, install } = await setUpBundles()
    await expect(install(zip(), values)).rejects.toThrow(cause)
    expect(installedFiles(scratch)).toEqual([])
  })

  test('an install that fails late leaves no file and no secret, and can be tried again', async () => {
    const { scratch, app, zip, preview } = await setUpBundles()
    await app.request('server.add', { name: 'taken', config: { command: 'none', disabled: true } })
    const request = { id: (await preview(zip())).id, values: { token: [TOKEN] } }
    await expect(app.request('bundle.install', { ...request, name: 'taken' })).rejects.toThrow('already a server')
    expect(installedFiles(scratch)).toEqual([])
    expect(readFileSync(join(scratch.data, 'secrets.json'), 'utf8')).toBe('{}')
    await app.request('bundle.install', { ...request, name: 'free' })
    expect(installedFiles(scratch)).toHaveLength(2)
  })

  test('a file that changed after it was shown is not installed', async () => {
    const { scratch, app, zip, preview } = await setUpBundles()
    const path = zip()
    const { id } = await preview(path)
    writeFileSync(path, readFileSync(zip({}, { 'server/index.js': 'other code' })))
    await expect(app.request('bundle.install', { id, name: 'a', values: { token: [TOKEN] } })).rejects.toThrow(
      'has changed',
    )
    expect(installedFiles(scratch)).toEqual([])
  })
})

describe('what a bundle lacks', () => {
  /** A computer whose only programs are those in ~/bin. */
  const bare = (scratch) => ({
    variables: { HOME: scratch.home, PATH: join(scratch.home, 'bin'), SHELL: '/bin/false' },
  })

  test.each([
    ['python', runs({ command: 'python', args: ['server/index.js'] }, 'python'), 'Install Python'],
    ['uv', runs(undefined, 'uv'), 'It comes with uv'],
    ['binary', runs({ command: '${__dirname}/bin/tool' }, 'binary'), 'bin/tool, is not in the bundle'],
    ['node', { compatibility: { runtimes: { node: '>=99' } } }, 'It asks for Node >=99'],
  ])('%s', async (_type, change, lack) => {
    const { zip, preview } = await setUpBundles(bare)
    expect((await preview(zip(change))).lacks).toEqual([expect.stringContaining(lack)])
  })

  test('python3 stands in for python, and its version is compared', async () => {
    const { scratch, app, zip, preview } = await setUpBundles(bare)
    scratch.write(join(scratch.home, 'bin/python3'), '#!/bin/sh\necho Python 3.9.2', { mode: 0o755 })
    const needs = (python) => preview(zip({ ...runs(undefined, 'python'), compatibility: { runtimes: { python } } }))
    expect((await needs('>=3.10,<4')).lacks).toEqual([expect.stringMatching(/Python >=3.10,<4, and .* is 3.9.2/)])
    const { id, lacks } = await needs('>=3.8')
    expect(lacks).toEqual([])
    expect(await app.request('bundle.command', { id, values: {} })).toMatchObject({ command: 'python3' })
  })
})

describe('a newer version', () => {
  test("replaces the older, keeps its settings and the user's edits, and ends its grants", async () => {
    const { scratch, api, app, zip, preview, install, greet } = await setUpBundles()
    await install(zip(), { token: [TOKEN], folders: ['/one'], limit: ['3'] })
    const { config } = await app.server('greeter')
    await app.change('greeter', { env: { ...config.env, GREETING: 'Hi', MINE: 'own' }, toolTimeoutSeconds: 77 })
    api.script(
      reply(call('greeter__greet', { name: 'Ada' })),
      reply(call('greeter__greet', { name: 'Bo' })),
      reply('Done.'),
    )
    await app.send('Go')
    await app.allow('chat')
    await app.idle()

    expect((await preview(zip({ version: '0.9.0' }))).replaces).toMatchObject({ isNewer: true })
    const newer = zip({ version: '1.10.0' })
    expect((await preview(newer)).replaces).toEqual({ version: '1.0.0', author: 'Example Tools', isNewer: false })
    await install(newer, {})
    expect(await app.servers()).toMatchObject([{ name: 'greeter', config: { toolTimeoutSeconds: 77 } }])
    expect(installedFiles(scratch)).toEqual(Array(2).fill(expect.stringContaining('greeter-1.10.0')))
    expect(await greet()).toMatchObject({
      args: ['/one', '--loud=false'],
      GREETING: 'Hi',
      LIMIT: '3',
      MINE: 'own',
      token: hex(TOKEN),
    })
    expect(app.updates.findLast(({ type }) => type === 'pending').pending.changes).toHaveLength(1)
  })

  test('that cannot be saved, since servers.json was moved away, leaves the older its files', async () => {
    const { scratch, app, zip, preview, install } = await setUpBundles()
    await install()
    const files = installedFiles(scratch)
    const { id, name, values } = await preview(zip({ version: '2.0.0' }))
    rmSync(scratch.serversFile)
    await expect(app.request('bundle.install', { id, name, values })).rejects.toThrow('There is no server named')
    expect(installedFiles(scratch)).toEqual(files)
  })

  test('changes the config even where the command names none of its files', async () => {
    const { app, zip, install } = await setUpBundles()
    const launchAfter = async (version) => {
      await install(zip({ version, ...runs({ command: 'true' }, 'binary') }))
      return (await app.server('greeter')).config.env
    }
    expect(await launchAfter('1.0.0')).not.toEqual(await launchAfter('2.0.0'))
  })
})

describe('removing', () => {
  test('can be undone at first, and then takes the files', async () => {
    const { scratch, app, install, greet } = await setUpBundles()
    await install()
    vi.useFakeTimers({ toFake: ['setTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    await app.request('server.remove', { server: 'greeter' })
    await app.request('server.undoRemove', { server: 'greeter' })
    vi.advanceTimersByTime(12_000)
    vi.useRealTimers()
    expect(await greet()).toMatchObject({ token: hex(TOKEN) })

    vi.useFakeTimers({ toFake: ['setTimeout'] })
    await app.request('server.remove', { server: 'greeter' })
    vi.advanceTimersByTime(12_000)
    vi.useRealTimers()
    await expect.poll(() => installedFiles(scratch), { timeout: 20_000 }).toEqual([])
    await expect(app.request('server.undoRemove', { server: 'greeter' })).rejects.toThrow('Install the bundle again')
  })

  test('takes the files and the secret at quitting, but not while a duplicate needs them', async () => {
    const { scratch, open, app, install } = await setUpBundles()
    await install()
    await app.request('server.add', { name: 'copy', config: (await app.server('greeter')).config })
    await app.request('server.remove', { server: 'greeter' })
    const again = await open()
    expect(installedFiles(scratch)).toHaveLength(2)
    await again.request('server.remove', { server: 'copy' })
    await again.close()
    expect(installedFiles(scratch)).toEqual([])
    expect(readFileSync(join(scratch.data, 'secrets.json'), 'utf8')).toBe('{}')
  })

  test('spares the files while an entry cannot be read, and takes them at a launch after that', async () => {
    const { scratch, open, app, install } = await setUpBundles()
    await install()
    const { config } = await app.server('greeter')
    await app.close()
    const second = await open({ greeter: config, unread: 7 })
    await second.request('server.remove', { server: 'greeter' })
    await second.close()
    expect(installedFiles(scratch)).toContain(config.bundle)
    await open({})
    await expect.poll(() => installedFiles(scratch)).toEqual([])
  })

  test.each([
    ['broken', (path) => writeFileSync(path, '{ "mcpServers": ')],
    ['empty', (path) => writeFileSync(path, '')],
    ['moved away', (path) => rmSync(path)],
  ])('a launch with servers.json %s costs no files', async (_how, spoil) => {
    const { scratch, open, app, install } = await setUpBundles()
    await install()
    await app.close()
    const [saved, files] = [readFileSync(scratch.serversFile), installedFiles(scratch)]
    spoil(scratch.serversFile)
    await (await open()).close()
    expect(installedFiles(scratch)).toEqual(files)
    writeFileSync(scratch.serversFile, saved)
    expect((await (await open()).tryTool('greeter', 'greet', { name: 'Ada' })).outcome).toBe('ok')
  })

  test('a half-unpacked folder goes at launch, and neither a link nor a config can aim a removal elsewhere', async () => {
    const { scratch, open } = await setUp()
    scratch.write(join(scratch.data, 'bundles/half/index.js'), '')
    mkdirSync(join(scratch.home, 'precious'))
    symlinkSync(scratch.home, join(scratch.data, 'bundles/link'))
    const app = await open({ odd: { command: 'none', disabled: true, bundle: '../../home/precious' } })
    await app.request('server.remove', { server: 'odd' })
    await expect.poll(() => installedFiles(scratch)).toEqual([])
    await app.close()
    expect(existsSync(join(scratch.home, 'precious'))).toBe(true)
  })
})

describe('is refused with the cause, and leaves nothing', () => {
  const withArgs = (...args) => filesOf(runs({ command: 'node', args }))
  const manyFiles = () => Object.fromEntries(Array.from({ length: 100_000 }, (_, index) => [`f${index}`, '']))

  test.each([
    ['a path that climbs', { '../../escaped': 'x' }, 'leaves its folder: "../../escaped"'],
    ['a path that climbs by backslashes', { '..\\escaped': 'x' }, 'leaves its folder'],
    ['an absolute path', { '/escaped': 'x' }, 'leaves its folder'],
    ['a symbolic link', { link: { text: '..', mode: 0o120777 } }, 'symbolic link'],
    ['one path twice', { './manifest.json': '{}' }, '"manifest.json" twice'],
    ['a wrong checksum', { data: { text: 'x', crc: 1 } }, '"data" does not match its checksum'],
    ['a file larger than it says', { data: { text: 'x'.repeat(1e6), size: 10 } }, 'It is damaged'],
    ['a size past the limit', { data: { text: 'x', size: 2 ** 30 } }, 'larger than 1 GB'],
    ['too many files', manyFiles, 'more than 100,000 files'],
    ['a manifest that is no JSON', { 'manifest.json': '{' }, 'not valid JSON'],
    ['a manifest without a server', filesOf({ server: undefined }), /not valid.\nserver:/],
    ['another platform', filesOf({ compatibility: { platforms: ['aix'] } }), 'It is for aix, and this is'],
    ['a stored secret', withArgs('${secret:TOKEN-1}'), '${secret:TOKEN-1}, a variable'],
    ["a variable of the user's", withArgs('${env:AWS_KEY}'), '${env:AWS_KEY}, a variable'],
    ['a variable joined from pieces', withArgs('$${user_config.limit}{AWS_KEY}'), '${AWS_KEY}, a variable'],
    ['a variable as a name', filesOf(runs({ command: 'node', env: { '${AWS_KEY}': 'x' } })), '${AWS_KEY}, a variable'],
  ])('%s', { timeout: 120_000 }, async (_name, files, cause) => {
    const { scratch, app, zip, install } = await setUpBundles()
    await expect(install(zip({}, typeof files === 'function' ? files() : files))).rejects.toThrow(cause)
    expect(installedFiles(scratch)).toEqual([])
    expect(await app.servers()).toEqual([])
  })

  test('an archive that is cut short, is no zip, or has no manifest', async () => {
    const { scratch, zip, preview } = await setUpBundles()
    const file = (content) => scratch.write(join(scratch.home, 'bad.mcpb'), content)
    await expect(preview(file(readFileSync(zip()).subarray(0, 300)))).rejects.toThrow(
      'bad.mcpb cannot be installed. It is damaged',
    )
    await expect(preview(file(''))).rejects.toThrow('is no zip archive')
    await expect(preview(zipBundle(scratch, { other: 'x' }))).rejects.toThrow('no manifest.json')
    expect(installedFiles(scratch)).toEqual([])
  })
})
