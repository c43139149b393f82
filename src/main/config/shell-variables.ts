import { randomUUID } from 'node:crypto'
import { delimiter } from 'node:path'
import { loadInOwnTurn } from '../own-turn.ts'
import type { Variables } from './environment.ts'

const TIME_LIMIT_MS = 5000

/** The variables that any server gets: enough to find programs, reach the network and read text as the user does. */
const BASIC = new RegExp(
  `^(${[
    'PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LANGUAGE|LC_\\w+|XDG_\\w+_(HOME|DIRS?)',
    'DISPLAY|WAYLAND_DISPLAY|XAUTHORITY',
    '(HTTP|HTTPS|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE',
    'PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|WINDIR|TE?MP|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA',
    'PROGRAM(DATA|FILES(\\(X86\\))?)|PROCESSOR_ARCHITECTURE',
  ].join('|')})$`,
  'i',
)

export function basicVariables(variables: Variables): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => BASIC.test(name)))
}

/** The app's variables over those of the user's login shell, which an app started from a desktop does not inherit. */
export async function readShellVariables(own: Variables): Promise<Variables> {
  if (process.platform === 'win32') return own
  const { execa } = await loadInOwnTurn(() => import('execa'))
  const mark = randomUUID()
  const { stdout } = await execa(own.SHELL ?? '/bin/sh', ['-i', '-l', '-c', `echo ${mark}; env -0; echo ${mark}`], {
    env: basicVariables(own),
    extendEnv: false,
    stdin: 'ignore',
    stderr: 'ignore',
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
    killDescendants: true,
    reject: false,
  })
  const assignments = (stdout?.split(mark)[1] ?? '').trimStart().split('\0')
  const shell: Variables = Object.fromEntries(assignments.map((line) => line.split(/=(.*)/s, 2) as [string, string]))
  const folders = [shell.PATH, own.PATH].flatMap((path) => path?.split(delimiter) ?? []).filter(Boolean)
  return { ...shell, ...own, PATH: [...new Set(folders)].join(delimiter) }
}
