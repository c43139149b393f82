// What a bundle needs in order to run, and will not find. Nothing of the bundle runs to learn this.
import { posix } from 'node:path'
import { execa } from 'execa'
import satisfies from 'semver/functions/satisfies.js'
import validRange from 'semver/ranges/valid.js'
import type { ServerConfig } from '../../shared/server-config.ts'
import { messageOf } from '../../shared/text.ts'
import { NODE_COMMAND } from '../config/built-in.ts'
import type { Variables } from '../config/environment.ts'
import { findCommand } from '../config/launch.ts'
import { basicVariables, readShellVariables } from '../config/shell-variables.ts'
import type { Host } from '../host.ts'
import { type Bundle, folderInConfig } from './command.ts'

const PYTHON = /^python[\d.]*$/

/** A range that cannot be read holds nothing against a version. */
function isOutside(version: string | undefined, wanted = ''): boolean {
  const range = validRange(wanted.replaceAll(',', ' ').replaceAll('==', '='))
  return version !== undefined && range !== null && !satisfies(version, range)
}

async function pythonVersion(program: string, env: Variables, cwd: string): Promise<string | undefined> {
  const { stdout } = await execa(program, ['--version'], { env, extendEnv: false, cwd, timeout: 5000, reject: false })
  return /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0]
}

/** Also gives the command to use, since many systems have `python3` and no `python`. */
export async function findLacks(
  { manifest, files, folder }: Bundle,
  { command = '' }: ServerConfig,
  { variables, home }: Host,
): Promise<{ lacks: string[]; command: string }> {
  const { node, python } = manifest.compatibility?.runtimes ?? {}
  const root = `${folderInConfig(folder)}/`
  const isOwn = command.replaceAll('\\', '/').startsWith(root)
  const program = posix.normalize(
    (isOwn ? command.slice(root.length) : manifest.server.entry_point).replaceAll('\\', '/'),
  )
  const isThere = files.has(program) || (process.platform === 'win32' && files.has(`${program}.exe`))
  const lacks = isThere ? [] : [`Its program, ${program}, is not in the bundle. Ask its maker for one for this system.`]

  if (command === NODE_COMMAND && isOutside(process.versions.node, node))
    lacks.push(`It asks for Node ${node}, and Gatehouse has ${process.versions.node}.`)
  if (command === NODE_COMMAND || isOwn || command === '') return { lacks, command }

  const env = basicVariables(await readShellVariables(variables))
  const problems: string[] = []
  for (const candidate of command === 'python' ? [command, 'python3'] : [command]) {
    const found = await findCommand(candidate, env, home).catch(
      (error: unknown) => void problems.push(messageOf(error)),
    )
    if (!found) continue
    const version = python && PYTHON.test(candidate) ? await pythonVersion(found, env, home) : undefined
    if (isOutside(version, python)) lacks.push(`It asks for Python ${python}, and ${found} is ${version}.`)
    return { lacks, command: candidate }
  }
  return { lacks: [...lacks, ...problems.slice(0, 1)], command }
}
