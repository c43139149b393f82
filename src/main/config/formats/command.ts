import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { splitCommandLine } from '../../../shared/command-line.ts'
import { checkLimit } from './limits.ts'

const PATH_START = /^([A-Za-z]:|~|\.{1,2}|\$\{[^}]*\}|%\w+%)?[\\/]/
const WINDOWS_PROGRAM = /^[^"']*?\.(exe|cmd|bat)(?=\s|$)/i

/** Programs that run a server, as opposed to being one. */
export const RUNNER =
  /(^|[\\/])(npx|npm|pnpm|yarn|bunx?|node|deno|uvx?|pipx|python[\d.]*|docker|java|dotnet|(ba)?sh|cmd)(\.exe|\.cmd)?$/i

/** Reads a `command` that came with no arguments: people put whole command lines there. */
export function splitCommand(line: string): ReturnType<typeof splitCommandLine> {
  checkLimit('characters in one command line', line.length)
  if (!/\s/.test(line) || isFile(line)) return { command: line, args: [], env: {} }
  const text = line.trim()
  const program = PATH_START.test(text) ? (WINDOWS_PROGRAM.exec(text)?.[0] ?? text) : ''
  return splitCommandLine(isOnePath(program) ? `"${program}"${text.slice(program.length)}` : text)
}

function isOnePath(text: string): boolean {
  const [first = '', ...rest] = text.split(/\s+/)
  if (text.includes('"') || RUNNER.test(first) || isFile(first)) return false
  if (rest.some((word) => /^--?\w|^\w+:\/\//.test(word) || PATH_START.test(word))) return false
  return /[\\/]|\.(exe|cmd|bat)$/i.test(rest.at(-1) ?? '')
}

function isFile(path: string): boolean {
  // On Windows, merely looking at a network path signs in to the computer that it names.
  if (/^[\\/]{2}/.test(path)) return false
  try {
    return statSync(path.replace(/^~(?=[\\/])/, homedir)).isFile()
  } catch {
    return false
  }
}
