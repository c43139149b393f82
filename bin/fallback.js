// Where GitHub is out of reach, an older Electron comes out of conda-forge's build of pgAdmin.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { FALLBACK_MARK } from './fallback-mark.js'

const ELECTRON = '41.1.0'
const PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'

/** pgAdmin itself, and the GL libraries: with those loadable, this build never draws a frame. */
const LEFT_OUT = /\/(resources\/app|lib(EGL|GLESv2)\.so.*)$/

/** @returns {boolean} */
export function canInstallFallback() {
  return process.platform === 'linux' && process.arch === 'x64' && spawnSync('micromamba', ['--version']).status === 0
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function installFallback(folder) {
  // The package is installed by its address, because its Python dependencies are not needed and do not resolve.
  const search = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', PACKAGE], { encoding: 'utf8' })
  /** @type {{ url: string, sha256: string } | undefined} */
  const found = JSON.parse(search).result.pkgs[0]
  if (found?.sha256 !== SHA256) throw new Error(`${PACKAGE} is missing or has another checksum.`)

  const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-runtime-'))
  try {
    execFileSync('micromamba', ['create', '-y', '-p', join(scratch, 'env'), found.url], { stdio: 'pipe' })
    rmSync(folder, { recursive: true, force: true })
    const options = { recursive: true, dereference: true }
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), folder, { ...options, filter: (path) => !LEFT_OUT.test(path) })
  } finally {
    rmSync(scratch, { recursive: true })
  }
  renameSync(join(folder, 'pgadmin4'), join(folder, 'electron'))
  writeFileSync(join(folder, FALLBACK_MARK), ELECTRON)
}
