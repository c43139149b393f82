// Packages the built app for this system, in dist/. With --release, anything short of a whole release is an error.
import { readFile, rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { parseArgs } from 'node:util'
import { build, type Configuration } from 'electron-builder'
import { whichCommand } from 'which-command'
import { fallbackVersion } from '../bin/fallback-mark.js'
import { ROOT } from '../bin/manifest.js'
import { RUNTIME_FOLDER } from '../bin/runtime.js'
import { messageOf } from '../src/shared/text.ts'
import settings from '../electron-builder.config.ts'
import { buildDeb } from './deb.ts'

const { release } = parseArgs({ options: { release: { type: 'boolean' } } }).values
const fallback = fallbackVersion(RUNTIME_FOLDER)
if (release && fallback) {
  console.error(`A release needs the official Electron, and this is the older ${fallback} from conda-forge.`)
  console.error('Run `npm ci` and try again where GitHub can be reached.')
  process.exit(1)
}

const electronVersion = fallback ?? (await readFile(join(RUNTIME_FOLDER, 'version'), 'utf8')).trim()
const runtime = fallback
  ? `Electron ${electronVersion} from conda-forge, an older runtime than releases are built on`
  : `the official Electron ${electronVersion}`
const dist = join(ROOT, 'dist')
const missing: string[] = []

function configure(): Configuration {
  if (!fallback) return settings()
  return {
    ...settings(),
    electronVersion,
    electronDist: RUNTIME_FOLDER,
    // electron-builder removes Electron's sample app only from a runtime that it downloaded itself.
    afterExtract: ({ appOutDir }) => rm(join(appOutDir, 'resources/default_app.asar')),
  }
}

/** The deb is made with dpkg-deb, because electron-builder's tools for it come from GitHub. */
async function packageForLinux(): Promise<string[]> {
  const unpacked = join(dist, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  const made = [join(unpacked, 'gatehouse')]

  if (await whichCommand('dpkg-deb')) made.push(await buildDeb(unpacked, dist, runtime))
  else missing.push('No deb was made: dpkg-deb is not installed.')

  if (fallback) {
    missing.push('No AppImage was made: its tools come from GitHub, like the official runtime.')
    return made
  }
  try {
    made.push(...(await build({ config: configure(), linux: ['AppImage'], prepackaged: unpacked, publish: 'never' })))
  } catch (error) {
    missing.push(`No AppImage was made: ${messageOf(error)}`)
  }
  return made
}

// A workflow passes a secret that is not set as an empty string, which electron-builder would take for a certificate.
for (const [name, value] of Object.entries(process.env)) {
  if (value === '' && /^(CSC|WIN_CSC|APPLE)_/.test(name)) delete process.env[name]
}

await rm(dist, { recursive: true, force: true })
const made = await build({ config: configure(), publish: 'never' })
if (process.platform === 'linux') made.push(...(await packageForLinux()))

console.log(`\nThese hold ${runtime}:`)
for (const path of made) console.log(`  ${relative(ROOT, path)}`)
for (const reason of missing) console.warn(reason)
process.exit(release && missing.length > 0 ? 1 : 0)
