import { spawnSync } from 'node:child_process'

/**
 * Installs Debian packages where that needs no password, and otherwise ends with the command to run.
 * @param {string} purpose
 * @param {string[]} packages
 * @returns {void}
 */
export function installSystemPackages(purpose, packages) {
  const command = `apt-get update && apt-get install -y ${packages.join(' ')}`
  if (process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    if (spawnSync(command, { shell: true, stdio: 'inherit', env }).status === 0) return
  }
  console.error(`${purpose} On Debian or Ubuntu, run:\n\n  sudo sh -c '${command}'\n`)
  process.exit(1)
}
