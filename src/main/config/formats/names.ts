import type { ServerConfig } from '../../../shared/server-config.ts'
import { RUNNER } from './command.ts'

const MAX_LENGTH = 100
const GENERIC_WORD = /^(run|exec|dlx|tool|index|main|server|app|cli|dist|build|src|bin|mcp|www|api|\.*)$/i

/** A name for a server that came without one, from its package, program or address. */
export function deriveName({ url, command = '', args = [] }: ServerConfig): string {
  if (url) {
    const labels = URL.parse(url)?.hostname.split('.') ?? []
    return labels.find((label) => /^[a-z]/.test(label) && !GENERIC_WORD.test(label)) ?? 'server'
  }
  const isOptionValue = (index: number): boolean =>
    /^(-[evp]|--(env|from|with|python|directory))$/.test(args[index - 1] ?? '')
  const words = [command, ...args.filter((_word, index) => !isOptionValue(index))]
  const program = words.find((word) => !/^-|^\/c$|=/.test(word) && !RUNNER.test(word) && !GENERIC_WORD.test(word))
  const parts = (program ?? '').split(/[\\/]/).map(withoutDecoration)
  return parts.findLast((part) => /^[\p{L}\d_. -]+$/u.test(part) && !GENERIC_WORD.test(part)) ?? 'server'
}

function withoutDecoration(part: string): string {
  return part
    .replace(/^@/, '')
    .replace(/[@:].*|\.([cm]?js|ts|py|exe|cmd|jar)$/, '')
    .replace(/^(mcp[-_])?(server[-_])?|([-_]mcp)?([-_]server)?$/g, '')
}

/** Gives a function that hands out each name once, and numbers the repeats. */
export function uniqueNames(): (wanted: string) => string {
  const uses = new Map<string, number>()
  return (wanted) => {
    const base = wanted.trim().slice(0, MAX_LENGTH).trim() || 'server'
    let name = base
    while (uses.has(name)) {
      const count = uses.get(base)! + 1
      uses.set(base, count)
      name = `${base.slice(0, MAX_LENGTH - `-${count}`.length)}-${count}`
    }
    uses.set(name, 1)
    return name
  }
}
