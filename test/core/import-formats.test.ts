import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { KNOWN_ENTRY_KEYS, readEntry } from '../../src/main/config/formats/entry.ts'
import { parseLenientJson } from '../../src/main/config/formats/json.ts'
import { findConfigs } from '../../src/main/config/formats/locations.ts'
import { parseConfig } from '../../src/main/config/formats/parse.ts'
import { readConfigText } from '../../src/main/config/formats/text.ts'
import { serverConfigSchema, serverNameSchema } from '../../src/shared/server-config.ts'

const home = '/home/zoe'
const samples = join(import.meta.dirname, '../fixtures/configs')
const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-import-'))
afterAll(() => rmSync(scratch, { recursive: true }))

const sampleText = (name) => readConfigText(join(samples, name))
const parse = (source, path?) =>
  parseConfig(typeof source === 'string' ? source : JSON.stringify(source), { home, path })
const configs = ({ servers }) => Object.fromEntries(servers.map(({ name, config }) => [name, config]))
const notes = ({ servers }) => servers.flatMap((server) => server.notes).join('\n')

function write(name, content = '') {
  const path = join(scratch, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

describe.each(['file', 'paste'])('samples, from a %s', (source) => {
  const sample = (name) => parse(sampleText(name), source === 'file' ? join(samples, name) : undefined)

  test('Claude Desktop', () => {
    expect(configs(sample('claude-desktop.json'))).toEqual({
      'Mes fichiers': {
        command: 'npx',
        args: ['-y', '@modelcontextprotocol/server-filesystem', 'C:\\Users\\Zoé\\My Notes'],
      },
    })
  })

  test('VS Code', () => {
    const result = sample('vscode.json')
    expect(result.inputs).toEqual([{ id: 'tracker-token', label: 'Tracker token', secret: true }])
    expect(configs(result)).toEqual({
      tracker: {
        url: 'https://tracker.example/mcp',
        transport: 'http',
        headers: { Authorization: 'Bearer ${input:tracker-token}' },
      },
      db: { command: 'uvx', args: ['db-server', '/home/zoe/shop.db'], env: { POOL: '4' } },
    })
  })

  test('Zed', () => {
    const result = sample('zed.json')
    expect(configs(result)).toEqual({ clock: { command: 'uvx', args: ['mcp-server-time'] } })
    expect(result.skipped).toEqual([{ name: 'from-extension', reason: expect.stringContaining('Zed extension') }])
  })

  test('Codex', () => {
    expect(configs(sample('codex.toml'))).toEqual({
      wiki: {
        url: 'https://wiki.example/mcp',
        headers: { Authorization: 'Bearer ${WIKI_TOKEN}' },
        toolTimeoutSeconds: 120,
      },
      git: { command: 'uvx', args: ['mcp-server-git'], disabled: true },
    })
  })

  test('Goose', () => {
    const result = sample('goose.yaml')
    expect(configs(result)).toEqual({
      weather: {
        command: 'node',
        args: ['weather.js'],
        env: { WEATHER_API_KEY: 'not-a-real-key' },
        toolTimeoutSeconds: 300,
      },
    })
    expect(result.skipped).toEqual([{ name: 'developer', reason: expect.stringContaining('part of Goose') }])
  })

  test('Cline', () => {
    const result = sample('cline.json')
    expect(configs(result)).toEqual({
      mail: { url: 'https://mail.example/sse', transport: 'sse', disabled: false, toolTimeoutSeconds: 90 },
    })
    expect(notes(result)).toMatch(/autoApprove.*never carried over/)
  })

  test('a fragment of a README', () => {
    expect(configs(sample('readme-fragment.txt'))).toEqual({
      memory: { command: 'npx', args: ['-y', '@modelcontextprotocol/server-memory'] },
    })
  })

  test('a broken file', () => {
    expect(() => sample('broken.json')).toThrow(/line 3: a backslash must be doubled/)
  })
})

describe('hosts', () => {
  const url = 'https://a.example/mcp'

  test('Claude Code: servers of projects keep their folder and get distinct names', () => {
    const result = parse(
      {
        mcpServers: { db: { type: 'http', url: '${URL:-https://a.example}', timeout: 5000, headersHelper: 'x' } },
        projects: { '/shop': { mcpServers: { db: { command: './db', cwd: 'tools' } } }, '/empty': {} },
      },
      `${home}/.claude.json`,
    )
    expect(configs(result)).toEqual({
      db: { url: '${URL:-https://a.example}', transport: 'http', toolTimeoutSeconds: 5 },
      'db-2': { command: './db', cwd: '/shop/tools' },
    })
    expect(notes(result)).toMatch(/headersHelper" is never run/)
  })

  test('VS Code: the older settings file, and every kind of input', () => {
    const inputs = [
      { id: 'region', type: 'pickString', options: ['eu', { label: 'US', value: 'us' }], default: 'eu' },
      { id: 'token', type: 'command', command: 'vault.read' },
      { id: 'unused', type: 'promptString' },
    ]
    const args = ['${input:region}', '${input:token}', '${workspaceFolder}']
    const result = parse({ mcp: { inputs, servers: { a: { command: 'a', args } } } })
    expect(result.inputs).toEqual([
      { id: 'region', label: 'region', secret: false, options: ['eu', 'us'], default: 'eu' },
      { id: 'token', label: 'token', secret: true },
      { id: 'workspaceFolder', label: 'Project folder', secret: false },
    ])
    expect(configs(result).a.args[2]).toBe('${input:workspaceFolder}')
    expect(notes(result)).toMatch(/never run/)
  })

  test('Cursor: the workspace is known in a project, and not in the home folder', () => {
    const file = { mcpServers: { a: { command: 'a', args: ['${workspaceFolder}', '${env:A}'], envFile: '.env' } } }
    expect(configs(parse(file, 'C:\\shop\\.cursor\\mcp.json'))).toEqual({
      a: { command: 'a', args: ['C:\\shop', '${env:A}'], envFile: 'C:\\shop\\.env', cwd: 'C:\\shop' },
    })
    expect(parse(file, `${home}/.cursor/mcp.json`).inputs).toHaveLength(1)
  })

  test('Windsurf: a file reference is asked for, not read', () => {
    const result = parse({ mcpServers: { a: { serverUrl: url, headers: { Key: '${file:~/key}' }, disabled: true } } })
    expect(configs(result)).toEqual({ a: { url, headers: { Key: '${input:file:~/key}' }, disabled: true } })
    expect(result.inputs).toEqual([{ id: 'file:~/key', label: 'Contents of ~/key', secret: true }])
  })

  test('Gemini CLI', () => {
    const a = {
      httpUrl: url,
      headers: { Key: '$KEY' },
      timeout: 30_000,
      trust: true,
      includeTools: ['x'],
      excludeTools: ['y'],
    }
    const result = parse({ mcpServers: { a }, extensions: { disabled: [] } })
    expect(configs(result)).toEqual({
      a: {
        url,
        transport: 'http',
        headers: { Key: '${KEY}' },
        toolTimeoutSeconds: 30,
        enabledTools: ['x'],
        disabledTools: ['y'],
      },
    })
    expect(result.skipped).toEqual([])
    expect(notes(result)).toMatch(/trust.*never carried over/)
  })

  test('Codex: variables by name, and approvals', () => {
    const result = parse(`[mcp_servers.a]
      command = "a"
      env_vars = ["TOKEN"]
      startup_timeout_sec = 20
      tools.send.approval_mode = "approve"
      [mcp_servers.b]
      url = "${url}"
      http_headers = { A = "1" }
      env_http_headers = { B = "KEY" }`)
    expect(configs(result)).toEqual({
      a: { command: 'a', env: { TOKEN: '${TOKEN:-}' }, startTimeoutSeconds: 20 },
      b: { url, headers: { A: '1', B: '${KEY}' } },
    })
    expect(notes(result)).toMatch(/never carried over/)
  })

  test('Goose: keys in its keyring are asked for, and values stay as typed', () => {
    const result = parse(
      'extensions:\n  a: {cmd: uvx, args: [--python, 3.10], env_keys: [KEY], timeout: null, available_tools: []}',
    )
    expect(configs(result)).toEqual({ a: { command: 'uvx', args: ['--python', '3.10'], env: { KEY: '${input:KEY}' } } })
    expect(result.inputs).toEqual([{ id: 'KEY', label: 'KEY', secret: true }])
  })

  test('Cline: a nested transport', () => {
    const result = parse(
      { mcpServers: { a: { transport: { type: 'streamableHttp', url }, timeout: 3600 } } },
      'cline_mcp_settings.json',
    )
    expect(configs(result)).toEqual({ a: { url, transport: 'http', toolTimeoutSeconds: 3600 } })
  })

  test.each([
    [60, 'seconds'],
    [60_000, 'milliseconds'],
  ])('a time-out of %d from no known host is read as %s, with a note', (timeout, unit) => {
    const result = parse({ a: { url, timeout } })
    expect(configs(result).a.toolTimeoutSeconds).toBe(60)
    expect(notes(result)).toContain(`read as ${unit}`)
  })

  test('an import cannot name a stored secret', () => {
    expect(configs(parse({ a: { url, headers: { A: '${secret:1}' } } })).a.headers.A).toBe('${input:secret:1}')
  })
})

describe('pasted text', () => {
  const entry = '{ "command": "npx", "args": ["-y", "@scope/server-memory@1"] }'
  const memory = { command: 'npx', args: ['-y', '@scope/server-memory@1'] }

  test.each([
    `{ "memory": ${entry} }`,
    `"mcpServers": { "memory": ${entry} }, // the end`,
    `// Add this:\n"memory": ${entry},`,
    `/* Add\n this */\n"memory": ${entry}`,
    `${entry},`,
    entry.replace('npx', ' npx '),
    '[mcp_servers.memory]\rcommand = "npx"\rargs = ["-y", "@scope/server-memory@1"]',
    `{\n\u00a0\u00a0"memory": ${entry},\n  ...\n}`,
    `# Set-up\n\`\`\`sh\nnpm i\n\`\`\`\nAdd:\n\`\`\`json\n"memory": ${entry}\n\`\`\`\nOr:\n~~~\n{"servers": {"memory": ${entry}}}\n~~~`,
    '$ claude mcp add --scope user memory -- \\\n  npx -y @scope/server-memory@1\nnpm test',
    'claude mcp add memory npx -y @scope/server-memory@1',
    `claude mcp add-json memory '${entry}'`,
  ])('%j', (text) => {
    expect(parse(text)).toEqual({ servers: [{ name: 'memory', config: memory, notes: [] }], skipped: [], inputs: [] })
  })

  test('several "mcp add" lines with options', () => {
    const text =
      'claude mcp add -t sse a https://a.example -H "Key: $KEY"\nclaude mcp add b -e A=1=2 -- docker run -e A b'
    expect(configs(parse(text))).toEqual({
      a: { url: 'https://a.example', transport: 'sse', headers: { Key: '${KEY}' } },
      b: { command: 'docker', args: ['run', '-e', 'A', 'b'], env: { A: '1=2' } },
    })
  })

  test.each([
    [{ url: 'https://mcp.tracker.example/mcp' }, 'tracker'],
    [{ command: 'node', args: ['/srv/weather/dist/index.js'] }, 'weather'],
    [{ command: 'docker run -i -e TOKEN org/mail-mcp-server:2' }, 'mail'],
  ])('%j is named %s', (source, name) => {
    expect(parse(source).servers[0].name).toBe(name)
  })

  test('a broken code block is reported beside a good one', () => {
    const result = parse(`\`\`\`\n${entry}\n\`\`\`\n\`\`\`\n{\n"command": 'a'}\n\`\`\``)
    expect(result.servers).toHaveLength(1)
    expect(result.skipped).toEqual([{ name: 'Code block 2', reason: expect.stringMatching(/line 2.*double quotes/) }])
  })

  test.each([
    ['', /empty/],
    ['Hello there', /No servers/],
    ['{"timeout": NaN}', /not a number/],
    ['[mcp_servers.a]\ncommand =\u00a0"hunter2"', /line 2.*non-breaking space/],
    ['{"theme": "dark", "terminal": {"command": "sh"}}', /No servers/],
    ['{\n“a”: “hunter2”}', /line 2: curly quotes/],
    ['{"a": "hunter2"\n"b": 1}', /line 2: a comma/],
    ['{"a": hunter2}', /line 1.*double quotes/],
    ['{"a": {"url": "hunter2"},\n"a": {}}', /line 2.*used twice/],
    ['{"mcpServers": {"a": {"command": "hunter2"}},\n"mcpServers": {}}', /line 2.*used twice/],
    ['[mcp_servers.a]\ncommand = "C:\\Users\\hunter2"', /line 2.*backslash/],
    ['extensions:\n\ta: hunter2', /line 2.*tabs/],
    ['extensions:\n  a: {cmd: hunter2}\n  a: {cmd: b}', /line 3.*used twice/],
    ['claude mcp add --client-secret hunter2 a b', /other option/],
  ])('%j is refused without being quoted', (text, message) => {
    expect(() => parse(text)).toThrow(message)
    expect(() => parse(text)).not.toThrow(/hunter2/)
  })

  test.each(['', 'a = ', 'a: '])('absurd nesting after %j is refused', (start) => {
    expect(() => parse(start + '['.repeat(20_000))).toThrow(/line 1.*nested/)
  })

  test.each([
    ['100,000 servers', () => ({ mcpServers: Array(100_001).fill(0) })],
    ['100,000 code fences', () => '```\n'.repeat(100_001)],
    ['1,000,000 TOML tables', () => '[[a]]\n'.repeat(1_000_001)],
    ['1,000,000 YAML lines', () => `a: |${'\n b'.repeat(1_000_001)}`],
    ['1,000,000 characters in one command line', () => `claude mcp add a ${'b '.repeat(500_000)}`],
    ['1,000,000 YAML tokens', () => `a: ${'['.repeat(1_000_000)}`],
    ['1,000 YAML aliases', () => `a: [${'*b,'.repeat(1001)}]`],
    ['200 levels', () => `[a${'.a'.repeat(200)}]`],
  ])('more than %s is refused before it fills the memory', (limit, source) => {
    expect(() => parse(source())).toThrow(`more than ${limit}`)
  })

  test('damaged text gives valid servers or a plain error', () => {
    const edit = fc.tuple(fc.nat(400), fc.nat(6), fc.constantFrom(...'{}[]":,\\\n#$*&- '.split(''), '', 'null', '```'))
    const texts = [...readdirSync(samples).map(sampleText), 'claude mcp add -e A=1 a -- npx b']
    const damaged = fc
      .tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 3 }))
      .map(([text, edits]) => edits.reduce((t, [at, cut, put]) => t.slice(0, at) + put + t.slice(at + cut), text))
    const oddEntry = fc.dictionary(fc.constantFrom(...KNOWN_ENTRY_KEYS), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 })
    const oddFile = fc
      .dictionary(
        fc.string(),
        oddEntry.map((keys) => ({ command: 'a', ...keys })),
      )
      .map(JSON.stringify)
    fc.assert(
      fc.property(fc.oneof(damaged, oddFile, fc.string({ unit: 'binary' })), (text) => {
        let result
        try {
          result = parse(text)
        } catch (error) {
          expect(error.constructor).toBe(Error)
          return
        }
        expect(Object.keys(configs(result))).toHaveLength(result.servers.length)
        for (const { reason } of result.skipped) expect(reason).toMatch(/\.$/)
        for (const { name, config } of result.servers) {
          expect(serverNameSchema.parse(name)).toBe(name)
          expect(serverConfigSchema.safeParse(config).error).toBeUndefined()
        }
      }),
      { seed: 1, numRuns: 2000 },
    )
  })
})

describe('one entry', () => {
  test('our own configs are read unchanged', () => {
    const text = fc.oneof(fc.string(), fc.constantFrom('${secret:a}', '${userHome}', '${A:-b c}', '$A', '~/a'))
    const map = fc.dictionary(fc.string(), text, { minKeys: 1 })
    const seconds = fc.double({ min: 0.001, max: 86_400, noNaN: true })
    const optional = {
      oauth: fc.record({ clientId: fc.string(), callbackPort: fc.integer({ min: 1, max: 65_535 }) }),
      plainHttpConsent: fc.constant('http://nas.example'),
      secret: fc.record({ PIN: fc.boolean() }),
      bundle: fc.constant('a-folder'),
      env: map,
      envFile: text,
      cwd: text,
      transport: fc.constantFrom('http', 'sse'),
      headers: map,
      disabled: fc.boolean(),
      disabledTools: fc.array(text),
      enabledTools: fc.array(text),
      startWithApp: fc.boolean(),
      reviewResults: fc.boolean(),
      startTimeoutSeconds: seconds,
      toolTimeoutSeconds: seconds,
    }
    const target = fc.oneof(
      fc.record({ command: fc.constantFrom('npx', '/A B/c', '${secret:a}', '${A:-b c}') }),
      fc.record({ command: text.filter((word) => word.trim() !== ''), args: fc.array(text, { minLength: 1 }) }),
      fc.record({ url: fc.oneof(fc.webUrl(), fc.constant('${secret:a}')) }),
    )
    expect(['command', 'args', 'url', ...Object.keys(optional)].sort()).toEqual(
      Object.keys(serverConfigSchema.shape).sort(),
    )
    fc.assert(
      fc.property(target, fc.record(optional, { requiredKeys: [] }), (where, rest) => {
        expect(readEntry({ ...where, ...rest })).toEqual({ config: { ...where, ...rest }, notes: [] })
      }),
      { seed: 1, numRuns: 500 },
    )
  })

  test.each([
    ['npx -y some-server', { command: 'npx', args: ['-y', 'some-server'] }],
    ['A=1 uvx a', { command: 'uvx', args: ['a'], env: { A: '1' } }],
    ['/opt/bin/python3 src/a.py', { command: '/opt/bin/python3', args: ['src/a.py'] }],
    ['/Applications/My App/bin/a', { command: '/Applications/My App/bin/a' }],
    ['C:\\Program Files\\My Tool.exe', { command: 'C:\\Program Files\\My Tool.exe' }],
    ['C:\\Program Files\\npx.cmd -y a', { command: 'C:\\Program Files\\npx.cmd', args: ['-y', 'a'] }],
  ])('the command %j', (command, config) => {
    expect(readEntry({ command, args: [] }).config).toEqual(config)
  })

  test('the path of an existing file is never split', () => {
    const command = write('my server -v')
    expect(readEntry({ command }).config).toEqual({ command })
  })

  test('numbers and booleans become text, and null is left out', () => {
    const { config } = readEntry({ command: 'a', args: [1, true, null], env: { A: false, B: null }, headers: {} })
    expect(config).toStrictEqual({ command: 'a', args: ['1', 'true'], env: { A: 'false' } })
  })

  test('a path that JSON has turned into control characters gets a note', () => {
    expect(readEntry(parseLenientJson('{"command": "a", "cwd": "C:\\tools"}')).notes[0]).toMatch(/must be doubled/)
  })

  test.each([
    [null, /must be an object/],
    [{}, /neither/],
    [{ command: 'a', url: 'https://a.example' }, /both/],
    [{ url: 'a.example' }, /http:\/\//],
    [{ type: 'ws', url: 'https://a.example' }, /not supported/],
    [{ command: 'a', env: { ID: 2 ** 60 } }, /too long/],
    [{ command: 'a', disabled: 'maybe' }, /true or false/],
  ])('%j is no server', (entry, reason) => {
    expect(() => readEntry(entry)).toThrow(reason)
  })

  test('a command line or a list that no system could start is refused', () => {
    const line = 'a '.repeat(500_001)
    const items = Array(100_001).fill('a')
    for (const entry of [
      { command: line },
      { args: line },
      { args: items },
      { env: Object.fromEntries(items.entries()) },
    ]) {
      expect(() => readEntry({ command: 'a', ...entry })).toThrow('the limit')
    }
  })
})

describe('files', () => {
  test('strict JSON is read as JSON.parse reads it', () => {
    const texts = fc.oneof(fc.json(), fc.constantFrom('{"__proto__": {"a": 1}}', '{"a": {"b": 1}, "a": 2}'))
    fc.assert(
      fc.property(texts, (text) => {
        expect(JSON.stringify(parseLenientJson(text))).toBe(JSON.stringify(JSON.parse(text)))
      }),
      { seed: 1 },
    )
  })

  test('other encodings, folders and huge files are refused', () => {
    expect(() => readConfigText(write('old.json', Buffer.from('"Zoé"', 'latin1')))).toThrow(/Save it as UTF-8/)
    expect(() => readConfigText(scratch)).toThrow(/not a regular file/)
    const huge = write('huge.json')
    truncateSync(huge, 64 * 1024 * 1024 + 1)
    expect(() => readConfigText(huge)).toThrow(/64 MB/)
  })

  test.each([
    ['linux', '.config', '.config/zed/settings.json', '.config/goose/config.yaml'],
    ['darwin', 'Library/Application Support', '.config/zed/settings.json', '.config/goose/config.yaml'],
    ['win32', 'AppData/Roaming', 'AppData/Roaming/Zed/settings.json', 'AppData/Roaming/Block/goose/config/config.yaml'],
  ])('all ten hosts are found in the layout of %s', async (platform, app, zed, goose) => {
    const computer = { home: join(scratch, platform), platform, env: { CODEX_HOME: join(scratch, platform, 'codex') } }
    expect(await findConfigs(computer)).toEqual([])
    const expected = Object.entries({
      'Claude Desktop': `${app}/Claude/claude_desktop_config.json`,
      'Claude Code': '.claude.json',
      'VS Code': `${app}/Code/User/mcp.json`,
      Cursor: '.cursor/mcp.json',
      Windsurf: '.codeium/windsurf/mcp_config.json',
      Zed: zed,
      'Gemini CLI': '.gemini/settings.json',
      Codex: 'codex/config.toml',
      Goose: goose,
      Cline: '.cline/data/settings/cline_mcp_settings.json',
    }).map(([host, path]) => ({ host, path: write(join(platform, path)) }))
    expect(await findConfigs(computer)).toEqual(expected)
  })
})
