// Runs a command on a display of its own, so that tests need no screen and take no focus.
import { execa } from 'execa'
import { whichCommand } from 'which-command'
import { installSystemPackages } from '../bin/system-packages.js'

/** The programs that the window tests run, and their Debian packages. */
const PACKAGES = {
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  'dbus-daemon': 'dbus',
  'gnome-keyring-daemon': 'gnome-keyring',
  openssl: 'openssl',
}

const command = process.argv.slice(2)
if (process.platform === 'linux') {
  const missing = await Promise.all(
    Object.entries(PACKAGES).map(async ([name, from]) => ((await whichCommand(name)) ? [] : [from])),
  )
  if (missing.flat().length > 0)
    installSystemPackages('The window tests need a virtual display, a keyring and OpenSSL.', missing.flat())
  command.unshift('xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24')
}
const [program = '', ...args] = command
const { exitCode } = await execa(program, args, { stdio: 'inherit', reject: false })
process.exit(exitCode ?? 1)
