// Runs a command on a display of its own, so that tests need no screen and take no focus.
import { execa } from 'execa'
import { whichCommand } from 'which-command'
import { installSystemPackages } from '../bin/system-packages.js'

const command = process.argv.slice(2)
if (process.platform === 'linux') {
  if (!(await whichCommand('xvfb-run')) || !(await whichCommand('xauth'))) {
    installSystemPackages('The window tests need a virtual display.', ['xvfb', 'xauth'])
  }
  command.unshift('xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24')
}
const [program = '', ...args] = command
const { exitCode } = await execa(program, args, { stdio: 'inherit', reject: false })
process.exit(exitCode ?? 1)
