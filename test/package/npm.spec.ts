import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { execa } from 'execa'
import { whichCommand } from 'which-command'
import { manifest } from '../../bin/manifest.js'
import { windowVariables } from '../support/electron.ts'
import { ROOT } from '../support/scratch.ts'
import { expect, folderWithEnvFile, multiplyAndSave, test } from './installed.ts'

/** The machine's own Node and npm, without what `npm run` adds: the checkout's Node 24 and its settings. */
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter)
const machine = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_registry)|NODE$|ANTHROPIC_)/.test(name),
)
const npm = (args, cwd) => execa('npm', args, { cwd, env: { ...Object.fromEntries(machine), PATH }, extendEnv: false })

/** The working tree with `.env` files added, which no package may pick up. */
async function copySources(scratch) {
  const sources = join(scratch.root, 'sources')
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(sources, file))
  }
  for (const file of ['.env', 'bin/.env.local']) scratch.write(join(sources, file), 'ANTHROPIC_API_KEY=made-up\n')
  return sources
}

const SOURCES = {
  async 'the tarball'(sources, scratch) {
    // A link spares a second `npm ci`. The install from git covers that.
    symlinkSync(join(ROOT, 'node_modules'), join(sources, 'node_modules'))
    const { stdout } = await npm(['pack', '--json', '--pack-destination', scratch.root], sources)
    return join(scratch.root, JSON.parse(stdout)[0].filename)
  },
  async 'a git URL'(sources, scratch) {
    const git = (...args) => execa('git', args, { cwd: sources, env: { HOME: scratch.home, PATH }, extendEnv: false })
    await git('init')
    await git('add', '--force', '.')
    await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message', 'Sources')
    return `git+file://${sources}`
  },
}

for (const [name, prepare] of Object.entries(SOURCES)) {
  test(`a global install from ${name} gives a command that multiplies and saves`, async ({ open, scratch, api }) => {
    const sources = await copySources(scratch)
    const prefix = join(scratch.root, 'global packages')
    await npm(['install', '--global', '--prefix', prefix, await prepare(sources, scratch)], scratch.home)
    rmSync(sources, { recursive: true })

    const files = readdirSync(join(prefix, 'lib/node_modules/gatehouse'), { recursive: true })
    const own = files.filter((path) => !path.startsWith('runtime'))
    expect(own.filter((path) => !/^(out|bin|resources|LICENSE$|README\.md$|package\.json$)/.test(path))).toEqual([])
    expect(own.filter((path) => /\.env|\.(map|tsx?)$/.test(path))).toEqual([])

    const command = join(prefix, 'bin/gatehouse')
    const node = await whichCommand('node', { path: PATH })
    const env = { ...windowVariables(scratch, api), PATH: `${dirname(node)}:/usr/bin:/bin` }
    const options = { env, extendEnv: false, cwd: folderWithEnvFile(scratch) }
    expect((await execa(command, ['--version'], options)).stdout).toBe(manifest.version)
    expect((await execa(command, ['--help'], options)).stdout).toContain('--user-data-dir=DIR')

    const app = await open(command, ['--user-data-dir', scratch.data], options)
    await multiplyAndSave(app, api, scratch.data)
    const { exitCode, stderr } = await app.quit()
    expect(exitCode).toBe(0)
    expect(stderr).not.toContain('Downloading')
    expect(stderr.includes('an older runtime')).toBe(files.some((path) => path.endsWith('/FALLBACK')))
  })
}
