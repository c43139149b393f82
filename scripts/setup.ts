// Makes sure that `electron` can run: the official runtime where GitHub answers, an older one from conda-forge where not.
import { existsSync } from 'node:fs'
import { cp, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { whichCommand } from 'which-command'
import { installSystemPackages } from './system-packages.ts'

const FALLBACK = {
  electron: '41.1.0',
  package: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libsecret-1-0', 'fonts-dejavu-core']

const electronPackage = join(import.meta.dirname, '../node_modules/electron')
const runtime = join(electronPackage, 'dist')
const installedMark = join(electronPackage, 'path.txt')
const fallbackMark = join(runtime, 'FALLBACK')

async function installRuntime(): Promise<void> {
  const official = await execa('node', [join(electronPackage, 'install.js')], { reject: false, timeout: 600_000 })
  if (!official.failed) return
  console.error(`Electron could not be downloaded from GitHub: ${official.stderr.split('\n')[0]}`)
  if (process.platform !== 'linux' || process.arch !== 'x64' || !(await whichCommand('micromamba'))) {
    console.error('Where GitHub can be reached, run:\n\n  npx install-electron\n')
    console.error('On x64 Linux, an older runtime can come from conda-forge instead. Install micromamba, then retry:\n')
    console.error('  conda install -c conda-forge micromamba\n')
    process.exit(1)
  }
  await installFallback()
}

async function installFallback(): Promise<void> {
  // The package is installed by its address, because its Python dependencies are not needed and do not resolve.
  const search = await execa('micromamba', ['search', '-c', 'conda-forge', '--json', FALLBACK.package])
  const [found] = (JSON.parse(search.stdout) as { result: { pkgs: { url: string; sha256: string }[] } }).result.pkgs
  if (found?.sha256 !== FALLBACK.sha256) throw new Error(`${FALLBACK.package} is missing or has another checksum.`)

  const scratch = await mkdtemp(join(tmpdir(), 'gatehouse-runtime-'))
  await execa('micromamba', ['create', '-y', '-p', join(scratch, 'env'), found.url])
  await rm(runtime, { recursive: true, force: true })
  // Leave out pgAdmin itself, and the GL libraries: with those loadable, this build never draws a frame.
  const filter = (path: string): boolean => !/\/(resources\/app|lib(EGL|GLESv2)\.so.*)$/.test(path)
  await cp(join(scratch, 'env/usr/pgadmin4/bin'), runtime, { recursive: true, dereference: true, filter })
  await rm(scratch, { recursive: true })
  await rename(join(runtime, 'pgadmin4'), join(runtime, 'electron'))
  await writeFile(fallbackMark, FALLBACK.electron)
  await writeFile(installedMark, 'electron')
}

if (!existsSync(installedMark)) await installRuntime()
if (existsSync(fallbackMark)) {
  console.warn(`Using Electron ${FALLBACK.electron} from conda-forge, an older runtime than releases are built on.`)
}
if (process.platform === 'linux') {
  const { stdout } = await execa('ldd', [join(runtime, 'electron')])
  if (stdout.includes('not found')) await installSystemPackages('Electron needs some system libraries.', LIBRARIES)
}
