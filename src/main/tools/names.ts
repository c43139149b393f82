import { createHash } from 'node:crypto'

// The Messages API takes names of 128 characters, but other endpoints that speak it stop at 64.
const MAX_LENGTH = 64
const VALID_NAME = /^[\w-]{1,64}$/
const VALID_KEY = /^[\w.-]{1,64}$/

const HASH_LENGTH = 10
const ALIAS_ENDING = new RegExp(`--[0-9a-f]{${HASH_LENGTH}}$`)
const MAX_SERVER_IN_ALIAS = 20

/** The name by which the model knows a tool. It depends on this pair alone, and no other pair has it. */
export function modelToolName(server: string, tool: string): string {
  const name = `${server}__${tool}`
  // The first `__` must be the separator, and no tool may pass itself off as the alias of another.
  const isUnambiguous = name.indexOf('__') === server.length && !ALIAS_ENDING.test(name)
  if (isUnambiguous && VALID_NAME.test(name)) return name
  const readableServer = readable(server).slice(0, MAX_SERVER_IN_ALIAS) || 'server'
  return alias(`${readableServer}__${readable(tool) || 'tool'}`, [server, tool])
}

/** The name by which the model knows a top-level argument. */
export function modelKeyName(key: string): string {
  return VALID_KEY.test(key) ? key : alias(readable(key) || 'key', [key])
}

function readable(text: string): string {
  const unaccented = text.normalize('NFKD').replaceAll(/\p{M}/gu, '')
  return unaccented.match(/[a-zA-Z0-9-]+/g)?.join('_') ?? ''
}

function alias(stem: string, identity: string[]): string {
  const ending = `--${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, HASH_LENGTH)}`
  return stem.slice(0, MAX_LENGTH - ending.length) + ending
}
