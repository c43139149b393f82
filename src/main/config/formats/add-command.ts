import { parseArgs } from 'node:util'
import { splitCommandLine } from '../../../shared/command-line.ts'
import { isObject, type JsonObject } from '../../../shared/json.ts'
import { parseLenientJson } from './json.ts'
import { checkLimit } from './limits.ts'
import { braceVariables } from './variables.ts'

const OPTIONS = {
  transport: { type: 'string', short: 't' },
  env: { type: 'string', short: 'e', multiple: true },
  header: { type: 'string', short: 'H', multiple: true },
  scope: { type: 'string', short: 's' },
  url: { type: 'string' },
  'bearer-token-env-var': { type: 'string' },
} as const

/** The servers that `claude mcp add` lines would add, as a list of named entries. Codex and Gemini CLI have the same. */
export function readAddCommands(text: string): JsonObject {
  checkLimit('characters in one command line', text.length)
  const commands = text.split(/^[ \t]*(?:\$ )?(?:claude|gemini|codex) mcp (?=add(?:-json)?\s)/m).slice(1)
  return { mcpServers: commands.map(readAddCommand) }
}

function readAddCommand(text: string): JsonObject {
  // The command ends at the first line break that is neither quoted nor continued.
  const [line = ''] = /^(?:"[^"]*"|'[^']*'|[\\`^][ \t]*\r?\n|.)*/.exec(text) ?? []
  const { command: verb, args } = splitCommandLine(line)
  const { values, words } = readOptions(verb === 'add' ? args.map(braceVariables) : args)
  const [name, target, ...rest] = words
  if (verb === 'add-json') {
    const entry = parseLenientJson(target ?? '')
    return { ...(isObject(entry) ? entry : {}), name }
  }
  const url = values.url ?? (/^https?:\/\//.test(target ?? '') ? target : undefined)
  return {
    name,
    ...(url ? { url } : { command: target, args: rest }),
    type: values.transport,
    env: pairsOf(values.env, '='),
    headers: pairsOf(values.header, ':'),
    bearer_token_env_var: values['bearer-token-env-var'],
  }
}

function readOptions(args: string[]): { values: JsonObject; words: string[] } {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true })
  const [, target] = tokens.filter((token) => token.kind === 'positional')
  // After a program's name, even `-e` belongs to the program.
  const end = target && !/^https?:\/\//.test(target.value) ? target.index + 1 : args.length
  try {
    const { values, positionals } = parseArgs({ args: args.slice(0, end), options: OPTIONS, allowPositionals: true })
    if (positionals[1] && /^\w+=/.test(positionals[1])) throw new Error('A variable stands where the command belongs.')
    // Only the first `--` ends the options. A second one is the program's.
    return { values, words: [...positionals, ...args.slice(args.indexOf('--') === end ? end + 1 : end)] }
  } catch {
    throw new Error(
      'This "mcp add" line can have --transport, --header, --scope and one --env for each variable. Remove any other option.',
    )
  }
}

function pairsOf(items: unknown, separator: string): JsonObject {
  const texts: string[] = Array.isArray(items) ? items : []
  return Object.fromEntries(
    texts.map((text) => {
      const [name = '', ...value] = text.split(separator)
      return [name.trim(), value.length > 0 ? value.join(separator).trim() : `\${${name}}`]
    }),
  )
}
