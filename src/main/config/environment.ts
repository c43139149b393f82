import { statSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { ANTHROPIC_URL } from '../../shared/models.ts'
import { readConfigText, withPlainLineEnds } from './formats/text.ts'

export type Variables = Record<string, string | undefined>

/** What the environment says about the model. */
export interface ModelEnvironment {
  baseUrl: string
  model?: string
  key?: { value: string; address: string }
}

export function normalizeAddress(url: string): string {
  return url.trim().replace(/(\/v1)?\/*$/, '')
}

/** A folder named `.env` is usually a Python environment. */
const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false

const QUOTED_WINDOWS_PATH = /^([\w. \t-]+=[ \t]*)"((?:[A-Za-z]:|\\)\\[^"`\n]*)"/gm
const BLANK_VALUE = /^(?:[ \t]*export )?([\w. \t-]+=)[ \t]*$/gm

export function readEnvFile(path: string): Variables {
  const text = withPlainLineEnds(readConfigText(path))
    // Between double quotes, the `\n` of C:\notes would become a line break. Between backticks it stays.
    .replaceAll(QUOTED_WINDOWS_PATH, '$1`$2`')
    // Where a value is blank, Node would take the next line for it, and `export` for a part of its name.
    .replaceAll(BLANK_VALUE, '$1')
  return parseEnv(text)
}

/** Reads the process's variables, then each `.env` file that exists. The first to set a name wins. */
export function readModelEnvironment(variables: Variables, envFiles: string[]): ModelEnvironment {
  const sources = [variables, ...envFiles.filter(isFile).map(readEnvFile)]
  const first = (name: string, among: Variables[]): string | undefined =>
    among.map((source) => source[name]?.trim()).find(Boolean)
  const addressIn = (among: Variables[]): string =>
    normalizeAddress(first('ANTHROPIC_BASE_URL', among) ?? ANTHROPIC_URL)

  const value = first('ANTHROPIC_API_KEY', sources)
  // A later file cannot redirect an earlier source's key: a tool may be able to write that file.
  const upToKey = sources.slice(0, sources.findIndex((source) => source.ANTHROPIC_API_KEY?.trim()) + 1)
  return {
    baseUrl: addressIn(sources),
    model: first('ANTHROPIC_MODEL', sources),
    key: value ? { value, address: addressIn(upToKey) } : undefined,
  }
}
