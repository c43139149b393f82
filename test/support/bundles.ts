import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { crc32, deflateRawSync } from 'node:zlib'

/** Needs no packages. Its one tool tells how it was started. */
const SERVER = `
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const { GREETING, TOKEN, LIMIT, MINE, ELECTRON_RUN_AS_NODE } = process.env
  const facts = { args: process.argv.slice(2), GREETING, LIMIT, MINE, ELECTRON_RUN_AS_NODE }
  const text = JSON.stringify({ ...facts, token: TOKEN && Buffer.from(TOKEN).toString('hex') })
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'greeter', version: '1' } },
    'tools/list': { tools: [{ name: 'greet', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text }] },
  }[method]
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})`

export const MANIFEST = {
  manifest_version: '0.3',
  name: 'greeter',
  display_name: 'Greeter',
  version: '1.0.0',
  description: 'Greets, and tells how it was started.',
  author: { name: 'Example Tools', url: 'https://example.com' },
  tools: [{ name: 'greet', description: 'Says hello.' }],
  server: {
    type: 'node',
    entry_point: 'server/index.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/server/index.js', '${user_config.folders}', '--loud=${user_config.loud}'],
      env: { GREETING: '${user_config.greeting}', TOKEN: '${user_config.token}', LIMIT: '${user_config.limit}' },
    },
  },
  user_config: {
    token: {
      type: 'string',
      title: 'Access token',
      description: 'From your account.',
      required: true,
      sensitive: true,
    },
    greeting: { type: 'string', title: 'Greeting', description: 'The first word.', default: 'Hello' },
    folders: {
      type: 'directory',
      title: 'Folders',
      description: 'Where to look.',
      multiple: true,
      default: ['${HOME}/a'],
    },
    limit: { type: 'number', title: 'Limit', description: 'How many at most.', min: 1, max: 9 },
    loud: { type: 'boolean', title: 'Loud', description: 'In capitals.' },
  },
}

export const filesOf = (change = {}) => ({
  'manifest.json': JSON.stringify({ ...MANIFEST, ...change }),
  'server/index.js': SERVER,
})

function mcpb(scratch, ...args) {
  const tool = fileURLToPath(new URL('cli/cli.js', import.meta.resolve('@anthropic-ai/mcpb')))
  execFileSync(process.execPath, [tool, ...args], { cwd: scratch.home, env: scratch.variables(), stdio: 'pipe' })
}

/** Packs with the official tool. */
export function packBundle(scratch, change = {}) {
  const folder = mkdtempSync(join(scratch.root, 'bundle-'))
  for (const [name, content] of Object.entries(filesOf(change))) scratch.write(join(folder, name), content)
  mcpb(scratch, 'pack', folder, `${folder}.mcpb`)
  return `${folder}.mcpb`
}

function numbers(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer).subarray(0, bytes)),
  )
}

/** Writes a zip that can be wrong in ways that no packer allows. A file is a text, or `{ text, size, crc, mode }`. */
export function zipBundle(scratch, files) {
  const [bodies, index] = [[], []]
  let offset = 0
  for (const [path, file] of Object.entries(files)) {
    const {
      text = '',
      size = Buffer.byteLength(text),
      crc = crc32(text),
      mode = 0o100644,
    } = file?.constructor === String ? { text: file } : file
    const [name, data] = [Buffer.from(path), text ? deflateRawSync(text) : Buffer.of(3, 0)]
    const header = numbers(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0],
      [4, crc],
      [4, data.length],
      [4, size],
      [2, name.length],
      [2, 0],
    )
    bodies.push(Buffer.concat([numbers([4, 0x04034b50]), header, name, data]))
    index.push(
      Buffer.concat([numbers([4, 0x02014b50], [2, 0x314]), header, numbers([8, 0], [2, mode], [4, offset]), name]),
    )
    offset += bodies.at(-1).length
  }
  const directory = Buffer.concat(index)
  // In the 64-bit form, which alone can count past 65,535 files.
  const end = [
    numbers(
      [4, 0x06064b50],
      [8, 44],
      [4, 0],
      [8, 0],
      [8, index.length],
      [8, index.length],
      [8, directory.length],
      [8, offset],
    ),
    numbers([4, 0x07064b50], [4, 0], [8, offset + directory.length], [4, 1]),
    numbers([4, 0x06054b50], [4, 0], [4, 0xffffffff], [8, 0xffffffffffffffffn], [2, 0]),
  ]
  const path = join(mkdtempSync(join(scratch.root, 'zip-')), 'test.mcpb')
  return scratch.write(path, Buffer.concat([...bodies, directory, ...end]))
}

export const installedFiles = (scratch) =>
  existsSync(join(scratch.data, 'bundles')) ? readdirSync(join(scratch.data, 'bundles')) : []
