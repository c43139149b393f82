import { execSync } from 'node:child_process'

/** Settings of the npm that runs us, which would turn a nested npm into a second global install, or into none. */
const INHERITED = /^npm_(package_|config_(global|location|allow_scripts|dry_run|json)$)/i

/**
 * Runs npm on the project in a folder. Its output goes to stderr, since scripts read the stdout of `npm pack`.
 * @param {string} command
 * @param {string} folder
 * @returns {void}
 */
export function npm(command, folder) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)))
  execSync(`npm ${command}`, { cwd: folder, env, stdio: ['ignore', 2, 2] })
}
