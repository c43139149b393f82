#!/usr/bin/env node
// The command that a global npm install gives.
import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { ROOT } from './manifest.js'
import { failWith, prepareRuntime } from './runtime.js'
import { answerTo } from './usage.js'

/**
 * @param {string} electron
 * @param {string[]} args
 * @returns {void}
 */
function openApp(electron, args) {
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  // Terminals inside other Electron apps may have this set, and it would turn the app into a Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  const app = spawn(electron, [ROOT, ...flags, ...args], { env, stdio: 'inherit' })
  app.on('error', failWith)
  app.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
  for (const signal of /** @type {const} */ (['SIGTERM', 'SIGINT', 'SIGHUP']))
    process.on(signal, () => app.kill(signal))
}

/**
 * Chromium takes a value only after `=`. Given `--user-data-dir DIR`, it would quietly use the usual folder.
 * @param {string[]} args
 * @returns {string[]}
 */
function joinDataFolder(args) {
  const at = args.indexOf('--user-data-dir')
  if (at < 0) return args
  const folder = args[at + 1]
  if (!folder || folder.startsWith('-')) throw new Error('--user-data-dir needs a folder.')
  return args.toSpliced(at, 2, `--user-data-dir=${folder}`)
}

try {
  const args = joinDataFolder(process.argv.slice(2))
  const answer = answerTo(args, ['--install-runtime    Download Electron if it is missing, and exit'])
  if (answer) console.log(answer)
  else if (args.includes('--install-runtime')) prepareRuntime()
  else openApp(prepareRuntime(), args)
} catch (error) {
  failWith(error)
}
