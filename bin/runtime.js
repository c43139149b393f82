// Gets Electron, for a checkout and for a global install alike: the official runtime, or else the fallback.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { warnOfFallback } from './fallback-mark.js'
import { canInstallFallback, installFallback } from './fallback.js'
import { manifest, ROOT } from './manifest.js'
import { npm } from './npm.js'
import { installSystemPackages } from './system-packages.js'

const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libsecret-1-0', 'fonts-dejavu-core']
const DOWNLOAD_LIMIT_MS = 600_000

// A checkout has `electron` among its development dependencies. An install gets it in a project of its own:
// as a dependency it would be lost in a global install from git, for the reason given in scripts/prepare.js.
const project = existsSync(join(ROOT, 'node_modules/electron')) ? ROOT : join(ROOT, 'runtime')
const electronPackage = join(project, 'node_modules/electron')
/** Names the binary. It is written last, so it also says that the runtime is whole. */
const pathFile = join(electronPackage, 'path.txt')

export const RUNTIME_FOLDER = join(electronPackage, 'dist')

/** @returns {void} */
function installElectronPackage() {
  mkdirSync(project, { recursive: true })
  const dependencies = { electron: manifest.devDependencies.electron }
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, dependencies }))
  npm('install --no-audit --no-fund --loglevel=error', project)
}

/**
 * Downloads the runtime, unless it is there.
 * @returns {void}
 */
export function installRuntime() {
  if (existsSync(pathFile)) return
  console.error('Downloading Electron…')
  if (project !== ROOT) installElectronPackage()
  const download = spawnSync(process.execPath, [join(electronPackage, 'install.js')], { timeout: DOWNLOAD_LIMIT_MS })
  if (download.status === 0) return

  const cause = download.error?.message ?? String(download.stderr).split('\n')[0]
  console.error(`Electron could not be downloaded from GitHub: ${cause}`)
  if (!canInstallFallback()) {
    throw new Error(
      'Try again where GitHub can be reached, or name a mirror in ELECTRON_MIRROR. On x64 Linux, an older runtime ' +
        'can come from conda-forge instead: install micromamba, then try again.',
    )
  }
  installFallback(RUNTIME_FOLDER)
  writeFileSync(pathFile, 'electron')
}

/**
 * Makes sure that Electron can run, and returns its binary.
 * @returns {string}
 */
export function prepareRuntime() {
  installRuntime()
  const binary = join(RUNTIME_FOLDER, readFileSync(pathFile, 'utf8'))
  warnOfFallback(dirname(binary))
  if (process.platform === 'linux' && execFileSync('ldd', [binary]).includes('not found')) {
    installSystemPackages('Electron needs some system libraries.', LIBRARIES)
  }
  return binary
}

/**
 * Ends the process with a reason in place of a stack.
 * @param {unknown} error
 * @returns {never}
 */
export function failWith(error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
  console.error(message)
  if (code === 'EACCES') console.error(`${ROOT} belongs to another user. Run: sudo gatehouse --install-runtime`)
  process.exit(1)
}
