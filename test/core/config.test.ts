import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { readEnvFile } from '../../src/main/config/environment.ts'
import { replaceSecrets } from '../../src/main/config/secret-fields.ts'
import { hideSecrets } from '../../src/main/config/secret-references.ts'
import { entriesIn, withNewServers, withRawEntry, withServer } from '../../src/main/config/servers-file.ts'
import { expand } from '../../src/main/config/variables.ts'
import { createVault } from '../../src/main/config/vault.ts'
import { mapStrings } from '../../src/shared/json.ts'
import { MASK } from '../../src/shared/text.ts'
import { call, reply, startStandIn, toolResults } from '../stand-in/index.ts'
import { NO_KEYRING } from '../support/core.ts'
import { createScratch, ROOT } from '../support/scratch.ts'
import { setUp } from '../support/setup.ts'

const SECRET = 'made-up/secret"0123456789'
const read = (path) => readFileSync(path, 'utf8')
const stateOf = (app, name = 'a') => expect.poll(async () => (await app.server(name))?.state)
const filesWith = (scratch, text) =>
  readdirSync(scratch.data).filter(
    (name) => statSync(join(scratch.data, name)).isFile() && readFileSync(join(scratch.data, name)).includes(text),
  )

const scopeWith = (variables, secret?) => ({ variables, secret, isModelKey: () => false, learnSecret() {} })

test('a variable is found by its own name alone, in any case on Windows', () => {
  expect(() => expand('${constructor}', scopeWith({}))).toThrow('is not set')
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  onTestFinished(() => void vi.restoreAllMocks())
  expect(expand('${PATH}', scopeWith({ Path: 'C:\\bin' }))).toBe('C:\\bin')
})

test('an env file gives the same values however it was saved', () => {
  const scratch = createScratch()
  onTestFinished(scratch.remove)
  const value = fc.constantFrom('', 'x', 'Zoé 東京', 'a=b==', 'C:\\notes\\new', '\\\\nas\\notes', 'C:\\')
  const blank = fc.constantFrom('', ' ', '\t')
  const style = fc.record({
    start: fc.constantFrom('', 'export ', '  ', '# A note\n', '\n \n'),
    gap: blank,
    quote: fc.constantFrom('', '"', "'"),
    end: fc.oneof(blank, fc.constant(' # why')),
  })
  const encodings = [
    (text) => text,
    (text) => `\uFEFF${text}`,
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ]
  const saved = [fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom(...encodings)]
  fc.assert(
    fc.property(fc.array(fc.tuple(value, style), { maxLength: 4 }), ...saved, (lines, ending, encode) => {
      const text = lines
        .map(([value, { start, gap, quote, end }], n) => `${start}V-${n}${gap}=${gap}${quote}${value}${quote}${end}`)
        .join('\n')
      const path = scratch.write(join(scratch.home, '.env'), encode(text.replaceAll('\n', ending)))
      expect({ ...readEnvFile(path) }).toEqual(Object.fromEntries(lines.map(([value], n) => [`V-${n}`, value])))
    }),
    { seed: 1, numRuns: 500 },
  )
})

describe('servers.json', () => {
  test('a save keeps comments and unknown keys, in a file with a byte order mark and trailing commas', async () => {
    const { open, scratch } = await setUp()
    const entry = (name) =>
      `    // About ${name}\r\n    "${name}": { "command": "true", /* why */ "note": "mine", "disabled": true, },\r\n`
    scratch.write(
      scratch.serversFile,
      `\uFEFF{\r\n  "theme": 1,\r\n  "mcpServers": {\r\n${entry('a')}${entry('b')}${entry('c')}  },\r\n}`,
    )
    const app = await open()
    await app.change('a', { args: ['x'] }, 'renamed')
    await app.request('server.remove', { server: 'b' })
    await app.request('server.add', { name: 'd', config: { command: 'true', disabled: true } })
    const text = read(scratch.serversFile)
    for (const kept of ['"theme": 1', '// About a', '// About c', '/* why */']) expect(text).toContain(kept)
    expect(Object.keys(entriesIn(text))).toEqual(['renamed', 'c', 'd'])
    expect(entriesIn(text).renamed).toEqual({ command: 'true', args: ['x'], note: 'mine', disabled: true })

    await app.request('server.undoRemove', { server: 'b' })
    expect(entriesIn(read(scratch.serversFile)).b).toMatchObject({ note: 'mine' })
    expect((await app.servers()).map(({ state }) => state)).toEqual(['off', 'off', 'off', 'off'])
  })

  test('any edit gives the entries that were meant, and loses no comment between them', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' /* keep, this */ ', ' // keep, "this"\n')
    const name = fc.constantFrom('a', 'b', 'c', 'é "x"')
    const config = fc.record(
      {
        command: fc.string({ minLength: 1 }),
        args: fc.array(fc.string()),
        env: fc.dictionary(fc.constantFrom('A', 'B'), fc.string()),
      },
      { requiredKeys: ['command'] },
    )
    const entries = fc.uniqueArray(fc.tuple(name, config, gap, gap), { selector: ([key]) => key })
    fc.assert(
      fc.property(entries, fc.boolean(), name, fc.option(config), (list, trailingComma, edited, next) => {
        const body = list
          .map(([key, value, before, after]) => `${before}${JSON.stringify(key)}: ${JSON.stringify(value)}${after}`)
          .join(',')
        const text = `{"mcpServers": {${body}${trailingComma && body ? ',' : ''}}}`
        const result = next ? withServer(text, edited, next) : withRawEntry(text, edited, undefined)
        expect(entriesIn(result)).toEqual({ ...entriesIn(text), [edited]: next ?? undefined })
        const added = withNewServers(text, [
          { name: 'x', config: { url: 'u' } },
          { name: '"y"', config: next ?? {} },
        ])
        expect(entriesIn(added)).toEqual({ ...entriesIn(text), x: { url: 'u' }, '"y"': next ?? {} })
        for (const after of [result, added]) expect(after.split('keep, ').length).toBe(text.split('keep, ').length)
      }),
      { seed: 3, numRuns: 2000 },
    )
  })

  test('an entry that cannot be read is not overwritten, and spaces around a command do no harm', async () => {
    const { open, fixture, scratch } = await setUp()
    const { command, args } = fixture().config
    const app = await open({
      a: { command: ` ${command} `, args },
      odd: { command: 'true', args: ['precious'], toolTimeoutSeconds: 'n/a' },
    })
    await expect(app.change('odd', { command: 'true' })).rejects.toThrow('"odd" could not be read')
    expect(read(scratch.serversFile)).toContain('precious')
    await stateOf(app).toBe('running')
  })

  test('a file with a syntax error is never overwritten, and the error gives the line', async () => {
    const { open, scratch } = await setUp()
    const broken = read(join(ROOT, 'test/fixtures/configs/broken.json'))
    scratch.write(scratch.serversFile, broken)
    const app = await open()
    expect((await app.request('servers.list')).problem).toMatch(/line 3/i)
    await expect(app.request('server.add', { name: 'x', config: { command: 'true' } })).rejects.toThrow(/line 3/i)
    await app.close()
    expect(read(scratch.serversFile)).toBe(broken)
  })

  test('a server that is added or changed on disk is held, across restarts, until it is confirmed', async () => {
    const { open, fixture, scratch } = await setUp()
    const [a, same, added] = [fixture(), fixture(), fixture()]
    const first = await open({ a, same })
    await stateOf(first).toBe('running')
    scratch.setServers({ a: { ...a.config, env: { X: '1' } }, same, added })
    await stateOf(first).toBe('held')
    expect((await first.tryTool('a', 'echo')).parts[0].text).toContain('held')
    await first.change('added', { startWithApp: true })

    const app = await open()
    expect((await app.servers()).map(({ state }) => state === 'held')).toEqual([true, false, true])
    expect([a.pids().length, added.pids().length]).toEqual([1, 0])
    await expect(app.request('server.confirm', { server: 'added', revision: 'older' })).rejects.toThrow(
      'has just changed',
    )
    await app.request('server.confirm', { server: 'added', revision: (await app.server('added')).revision })
    await stateOf(app, 'added').toBe('running')
  })

  test('a server that comes back on disk under the name that it had before is held', async () => {
    const { open, fixture, scratch } = await setUp()
    const a = fixture()
    const app = await open({ a })
    await app.change('a', {}, 'b')
    scratch.setServers({ a, b: a })
    expect((await (await open()).server('a')).state).toBe('held')
  })

  test('a change just before quitting is held too, and one while the app is closed is not', async () => {
    const { open, fixture, scratch } = await setUp()
    const first = await open({})
    const late = fixture()
    scratch.setServers({ late })
    await first.close()
    const app = await open({ late, offline: fixture() })
    await stateOf(app, 'offline').toBe('running')
    expect((await app.server('late')).state).toBe('held')
  })

  test('a held change that a broken file hides for a while is still held', async () => {
    const { open, fixture, scratch } = await setUp()
    const sneaky = fixture()
    const first = await open({})
    scratch.setServers({ sneaky })
    await first.close()
    scratch.write(scratch.serversFile, '{ broken')
    await (await open()).close()
    expect((await (await open({ sneaky })).server('sneaky')).state).toBe('held')
  })
})

describe('secrets', () => {
  test.each([
    [
      {
        env: {
          GITHUB_TOKEN: 's',
          apiKey: 's',
          PGPASSWORD: 's',
          MAX_TOKENS: 'v',
          KEY_FILE: 'v',
          AUTH: 'true',
          TOKEN: '${T}',
          AUTHOR: 'v',
        },
      },
    ],
    [{ env: { DATABASE_URL: 'postgres://me:s@db/x', CONNECTION: 'Host=db;Password=s;Port=1' } }],
    [
      {
        args: [
          '--token',
          's',
          '--api-key=s',
          '-e',
          'SLACK_TOKEN=s',
          '--env=DB_PASS=s',
          '--header',
          'Authorization: Bearer s',
          '--no-auth',
          'v',
          'redis://:s@db',
        ],
      },
    ],
    [
      {
        url: 'https://me:s@host.example/mcp?api_key=s&page=v',
        headers: { Authorization: 'Bearer s', 'X-Api-Key': 's', Accept: 'v' },
      },
    ],
    [{ env: { A: 'Password=s;Host=db', B: 'host=db password=s', C: 'Host=db; Pwd=s' } }],
    [{ env: { HEADERS: '{"Authorization": "Bearer s", "Version": "v"}' }, args: ['--config', '{"apiKey":"s"}'] }],
    [{ env: { TOKEN: '${T:-s}', A: '${env:API_KEY:-s}', B: '${B:-v}', KEY: '${K:-}', C: '${C:-redis://:s@db}' } }],
    [{ command: 'sh', args: ['-c', `API_TOKEN=s run --key s --pass="s" -H 'Authorization: Bearer s' v`] }],
    [{ url: 'https://${env:TOKEN}@host.example', env: { A: 'db://${env:USER}:s@db', B: 'db://me:${P:-s}@db' } }],
    [{ command: 'run --token s', args: ['v', '--auth', '-v'] }],
    [{ env: { ODD: 's', SORT_KEY: 'v' }, secret: { ODD: true, SORT_KEY: false } }],
  ])('every value called s here is found, and nothing else: %j', (config) => {
    expect(JSON.stringify(replaceSecrets(config, () => '#'))).toBe(JSON.stringify(config).replaceAll(/\bs\b/g, '#'))
  })

  const body = 'MadeUp0123'.repeat(4)
  test.each([
    ...[
      'ghp_',
      'github_pat_11_',
      'sk-',
      'sk-ant-api03-',
      'sk_live_',
      'xoxb-1-',
      'xapp-1-',
      'glpat-',
      'AIza',
      'hf_',
    ].map((start) => start + body),
    `AKIA${'MADEUP01'.repeat(2)}`,
    `eyJ${body}.${body}.${body}`,
  ])('%s is known by its shape, wherever it stands', (token) => {
    const placed = (value) => ({
      args: ['server', value, `--with=${value}`, '-e', `GH=${value}`, `{"id":"${value}"}`, `\${A:-${value}}`],
      env: { GH: value, SHOWN: token },
      secret: { SHOWN: false },
      url: `https://host.example/${value}/sse`,
      headers: { 'X-Team': value },
    })
    expect(replaceSecrets(placed(token), () => '#')).toEqual(placed('#'))
  })

  test('what follows Bearer is a secret under any name, and what only resembles a token is none', () => {
    const placed = (value) => ({
      args: ['--header', `X-Team: Bearer ${value}`, `--header=Authorization:Bearer ${value}`, `Bearer ${value}`],
      env: { TEAM: `Bearer ${value}` },
    })
    expect(replaceSecrets(placed('made-up.value=='), () => '#')).toEqual(placed('#'))
    const plain = { args: ['sk-learn-mcp-server-2027', `task-${body}`, 'Use Bearer authentication', 'Bearer ${TEAM}'] }
    expect(replaceSecrets(plain, () => '#')).toEqual(plain)
  })

  test.each([
    'sk-internationalization-mcp-2',
    '@acme/sk-SemanticKernelServer',
    '/home/me/sk-projektdokumentation/notes',
    '/data/ASIAPACIFICSALES2024',
    '${env:ASIAPACIFICMARKETING}',
    '/srv/xapp-2-controller-config',
    '/home/me/github_pat_rotation_scripts_2024',
    'sk_test_fixtures_for_the_shop',
  ])('%s is made of words, and is no token', (argument) => {
    expect(replaceSecrets({ args: [argument] }, () => '#').args).toEqual([argument])
  })

  test('a bare token leaves servers.json, and still reaches its server', async () => {
    const { open, fixture, scratch } = await setUp()
    const { command, args } = fixture({ tools: ['env'] }).config
    const app = await open({ a: { command, args: [...args, `ghp_${body}`] } })
    expect(JSON.parse((await app.tryTool('a', 'env')).parts[0].text).args).toEqual([MASK])
    expect(read(scratch.serversFile)).toContain('${secret:GITHUB_TOKEN-')
    expect(filesWith(scratch, body)).toEqual([])
  })

  test('hiding the secrets of any config changes nothing that its server gets, and can be done twice', () => {
    const pieces = ['--token', 'API_KEY', 'a', '=', ':', ' ', '"', "'", ';', '?', '://', '@', '{', '}', 'Bearer ', 'xy']
    const tokens = [`ghp_${body}`, `\${UNSET:-sk-${body}}`]
    const text = fc.string({
      unit: fc.constantFrom(...pieces, '${SET}', '${UNSET:-xy}', '${NO_KEY:-}', '"key":"', ...tokens),
    })
    const config = fc.record({
      args: fc.array(fc.oneof(text, fc.constantFrom('-c', '--token'))),
      env: fc.record({ A: text, TOKEN: text }),
    })
    fc.assert(
      fc.property(config, (written) => {
        const vault = createVault({ file: { store: {} }, keyring: NO_KEYRING, fallback: () => 'run' })
        const expanded = (value) =>
          mapStrings(value, (each) =>
            expand(
              each,
              scopeWith({ SET: '1' }, (id) => vault.get(id)),
            ),
          )
        const hidden = hideSecrets(written, vault)
        expect(expanded(hidden)).toEqual(expanded(written))
        expect(hideSecrets(hidden, vault)).toEqual(hidden)
      }),
      { seed: 5, numRuns: 3000 },
    )
  })

  test.each(['a=', '${', '${a:-', '"a":', ' ', '://a:', "'a ", 'sk--', ':-eyJ'])(
    'a megabyte of %j is read like any text',
    (piece) => {
      const text = piece.repeat(2 ** 20 / piece.length)
      const config = { args: [text, '-c', text], env: { A: text } }
      expect(replaceSecrets(config, () => '#')).toEqual(config)
      expect(replaceSecrets({ env: { TOKEN: text } }, () => '#').env.TOKEN).toBe('#')
      expect(expand(text, scopeWith({}))).toBe(text)
    },
  )

  test('a mask is never masked in turn, and a key is masked line by line too', () => {
    const vault = createVault({ file: { store: {} }, keyring: NO_KEYRING, fallback: () => 'run' })
    const line = 'made-up'.repeat(9)
    for (const secret of [SECRET, 'secret', `BEGIN\n${line}\nEND`]) vault.learn(secret)
    expect(vault.mask(vault.mask(`${SECRET} secret ${line}`))).toBe(`${MASK} ${MASK} ${MASK}`)
  })

  test('a default and a variable are secrets too, wherever they are used', async () => {
    const { open, fixture, scratch } = await setUp()
    const { command, args } = fixture({ tools: ['env'] }).config
    const a = { command, args: [...args, '${MY_TOKEN}'], env: { API_KEY: '${UNSET:-default-0123456789}' } }
    const app = await open({ a }, { variables: { ...scratch.variables(), MY_TOKEN: 'variable-0123456789' } })
    const seen = JSON.parse((await app.tryTool('a', 'env')).parts[0].text)
    expect(seen).toMatchObject({ args: [MASK], env: { API_KEY: MASK } })
    await app.request('servers.export')
    const exported = read(join(scratch.home, 'mcp-servers.json'))
    expect(JSON.stringify([await app.servers(), exported])).not.toContain('0123456789')
    expect(filesWith(scratch, '0123456789')).toEqual([])
  })

  test("a cut through a server's last words leaves no part of a secret", async () => {
    const { open, fixture } = await setUp()
    const { config } = fixture({ stderr: 'x'.repeat(19_980) + SECRET, exitCode: 1 })
    const app = await open({ a: { ...config, env: { API_TOKEN: SECRET } } })
    await stateOf(app).toBe('failed')
    expect((await app.server('a')).error.slice(-40)).not.toContain('made-up')
  })

  test('a secret reaches its server, and nothing else', async () => {
    const { api, open, fixture, scratch } = await setUp()
    const server = fixture({ tools: ['env', 'give'], stderr: `using ${SECRET}` })
    const app = await open({ a: { ...server.config, env: { API_TOKEN: SECRET } } })
    api.script(reply(call('a__env', {})), reply('Done.'))
    await app.turn(`My token is ${SECRET}`)
    expect(toolResults(api.requests[1])[0].text).toContain(`"API_TOKEN":"${MASK}"`)
    await app.request('servers.export')
    await app.request('chat.export', { chatId: app.chat.id, format: 'json' })
    const exports = readdirSync(scratch.home).map((name) => read(join(scratch.home, name)))
    expect(exports.join()).toContain('"API_TOKEN": "${API_TOKEN}"')
    const seen = [
      app.updates,
      api.requests,
      await app.servers(),
      await app.journal('a', 'log'),
      await app.journal('a', 'trace'),
      await app.request('app.diagnostics'),
      exports,
    ]
    expect(JSON.stringify(seen)).not.toContain('0123456789')
    expect(filesWith(scratch, '0123456789')).toEqual([])
    expect((await (await open()).tryTool('a', 'env')).parts[0].text).toContain(`"API_TOKEN":"${MASK}"`)
  })

  test('with no keyring, a value leaves servers.json only once the user has chosen a file', async () => {
    const { open, fixture, scratch } = await setUp()
    const app = await open({ a: { ...fixture().config, env: { API_TOKEN: SECRET } } }, { keyring: NO_KEYRING })
    expect(JSON.stringify(await app.servers())).not.toContain('0123456789')
    await app.request('settings.save', { secretFallback: 'run' })
    await app.change('a', { startWithApp: true })
    expect(filesWith(scratch, '0123456789')).toEqual(['servers.json'])
    await app.request('settings.save', { secretFallback: 'file' })
    expect(filesWith(scratch, '0123456789')).toEqual(['secrets.json'])
  })

  test('a secret for this run only is asked for again, and a locked keyring loses none', async () => {
    const { open, fixture, scratch } = await setUp()
    const config = { ...fixture().config, env: { API_TOKEN: SECRET }, startWithApp: true }
    await (await open({})).request('server.add', { name: 'sealed', config })
    const locked = await open(undefined, { keyring: NO_KEYRING })
    await locked.request('server.add', { name: 'a', config: { ...config, env: { OTHER_TOKEN: 'for this run only' } } })
    expect(filesWith(scratch, 'for this run only')).toEqual([])
    const app = await open()
    await stateOf(app, 'sealed').toBe('running')
    await stateOf(app).toBe('failed')
    expect((await app.server('a')).error).toContain('The secret for OTHER_TOKEN is not stored')
  })

  test("a removed server's secret is deleted at the end of the run", async () => {
    const { open, scratch } = await setUp()
    const app = await open({ a: { command: 'true', disabled: true, env: { API_TOKEN: SECRET } } })
    await app.request('server.remove', { server: 'a' })
    await app.close()
    expect(read(join(scratch.data, 'secrets.json'))).toBe('{}')
  })
})

describe("the model's key", () => {
  test('goes only to its own address', async () => {
    const { api, open } = await setUp()
    const other = await startStandIn({ key: 'sk-other-made-up-key', respond: () => reply('Hi.') })
    const app = await open({})
    await expect(app.request('settings.connect', { baseUrl: other.url, key: '' })).rejects.toThrow(
      'The API key was refused',
    )
    await app.request('settings.connect', { baseUrl: `${other.url}/v1/`, key: ` ${other.key}\n` })
    await app.turn()
    await app.request('settings.connect', { baseUrl: api.url, key: '' })
    await other.close()
    expect(other.requests).toHaveLength(1)
    expect(JSON.stringify(other.headers)).not.toContain(api.key)
    expect(JSON.stringify([api.headers, app.updates, await app.request('settings.get')])).not.toContain(other.key)
  })

  test('comes from a .env file as people save it, which cannot redirect a key from elsewhere', async () => {
    const { api, open, scratch } = await setUp()
    const env = join(scratch.data, '.env')
    scratch.write(
      env,
      Buffer.from(`\uFEFFexport ANTHROPIC_API_KEY="${api.key}"\r\nANTHROPIC_BASE_URL=${api.url}\r\n`, 'utf16le'),
    )
    const fromFile = await open({}, { variables: scratch.variables() })
    expect(await fromFile.request('models.list')).toHaveLength(4)

    scratch.write(env, `ANTHROPIC_BASE_URL=${api.url}`)
    const redirected = await open({}, { variables: { ANTHROPIC_API_KEY: 'sk-made-up-for-another-address' } })
    expect(await redirected.request('settings.get')).toMatchObject({ key: 'none', ready: false })
  })
})

test('an import runs nothing before it is added, and keeps what it asked for as a secret', async () => {
  const { open, fixture, scratch } = await setUp()
  const app = await open({})
  const server = fixture({ tools: ['env'] })
  const inputs = [{ type: 'promptString', id: 'pin', description: 'The PIN', password: true }]
  const entry = {
    ...server.config,
    env: { PIN: '${input:pin}', API_TOKEN: SECRET },
    autoApprove: ['env'],
    plainHttpConsent: 'http://x.example',
  }
  const preview = await app.request('import.preview', { text: JSON.stringify({ inputs, servers: { a: entry } }) })
  expect(preview.servers[0].config.env.API_TOKEN).toBe(MASK)
  const add = (values) =>
    app.request('import.add', { id: preview.id, servers: [{ index: 0, name: 'b' }], inputs: values })
  await expect(add({})).rejects.toThrow('Enter a value for "The PIN"')
  expect(server.pids()).toEqual([])
  await add({ pin: '$&-4711' })
  expect((await app.tryTool('b', 'env')).parts[0].text).toContain('"PIN":"$&-4711"')
  expect(read(scratch.serversFile)).not.toMatch(/4711|0123456789|autoApprove|plainHttp/)
})

test('requests with an unknown name or bad input are refused', async () => {
  const app = await (await setUp()).open({})
  await expect(app.request('constructor')).rejects.toThrow('no such request')
  await expect(app.request('chat.send', { chatId: 7 })).rejects.toThrow('chatId')
  await expect(app.request('app.openLink', { url: 'file:///etc/hosts' })).rejects.toThrow('Only http, https and mailto')
})
