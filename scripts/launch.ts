// Runs a command that opens the app. Chromium refuses to start as root with its sandbox on.
import { execa } from 'execa'

const [program = '', ...args] = process.argv.slice(2)
if (process.getuid?.() === 0) args.push('--no-sandbox')
// Control-C reaches the command too. Leaving before it would end it in the middle of its cleaning up.
process.on('SIGINT', () => {})
const { exitCode } = await execa(program, args, { stdio: 'inherit', reject: false })
process.exit(exitCode ?? 1)
