import { execa } from 'execa'

/** Installs Debian packages where that needs no password, and otherwise ends with the command to run. */
export async function installSystemPackages(purpose: string, packages: string[]): Promise<void> {
  const command = `apt-get update && apt-get install -y ${packages.join(' ')}`
  if (process.getuid?.() === 0) {
    const env = { DEBIAN_FRONTEND: 'noninteractive' }
    const { failed } = await execa(command, { shell: true, stdio: 'inherit', env, reject: false })
    if (!failed) return
  }
  console.error(`${purpose} On Debian or Ubuntu, run:\n\n  sudo sh -c '${command}'\n`)
  process.exit(1)
}
