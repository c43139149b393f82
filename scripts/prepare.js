// Builds out/ when npm packs or globally installs this folder. Plain JavaScript, since nothing may be installed yet.
import { execSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { manifest, ROOT } from '../bin/manifest.js'
import { npm } from '../bin/npm.js'

const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_location, npm_package_resolved } = process.env
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global'
const isPacking = npm_package_resolved !== undefined && existsSync(npm_package_resolved)
/** From a git URL, npm runs this script twice: in an install inside its clone, and again to pack the clone. */
const isInnerInstall = _PACOTE_NO_PREPARE_ !== undefined

/**
 * npm 11 lets the inner install inherit `--global`. So it installs no dependencies in the clone, and replaces the
 * package's global folder with a link to the clone, which npm is about to delete. This puts a folder back.
 * @returns {void}
 */
function undoLinkToClone() {
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), manifest.name)
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()
  if (!isLink || realpathSync(installed) !== ROOT) return
  unlinkSync(installed)
  mkdirSync(installed)
}

if ((isPacking || isGlobal) && !isInnerInstall) {
  if (isPacking && isGlobal) undoLinkToClone()
  if (!existsSync(join(ROOT, 'node_modules/electron-vite'))) npm('ci --include=dev --no-audit --loglevel=error', ROOT)
  npm('run bundle', ROOT)
}
