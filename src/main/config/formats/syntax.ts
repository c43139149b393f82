import { parse as parseToml, TomlError } from 'smol-toml'
import { CST, isScalar, Lexer, LineCounter, parseDocument, visit } from 'yaml'
import { readAddCommands } from './add-command.ts'
import { parseLenientJson } from './json.ts'
import { checkLimit, checkMatches, MAX_DEPTH, TOO_DEEP } from './limits.ts'

export const NO_SERVERS =
  'No servers were found. Give a config with "mcpServers", or one server with a "command" or a "url".'

const LEADING_COMMENTS = /^(?:\s+|#.*|\/\/.*|\/\*[\s\S]*?\*\/)*/

/** Turns JSON, a piece of JSON, TOML, YAML or `claude mcp add` lines into plain data. */
export function parseAnySyntax(text: string, path = ''): unknown {
  if (/\.toml$/i.test(path)) return readToml(text)
  if (/\.ya?ml$/i.test(path)) return readYaml(text)
  const start = text.slice(0, 1_000_000).replace(LEADING_COMMENTS, '').slice(0, 300)
  if (/^(\$ )?(claude|gemini|codex) mcp add/.test(start)) return readAddCommands(text)
  if (/^\[+ *[\w-]|^[\w."-]+ *=/.test(start)) return readToml(text)
  if (/^[{["“']/.test(start) || /\.jsonc?$/i.test(path)) return readJson(text, start)
  if (/^(---|%YAML|[\w-]+:(\s|$))/.test(start)) return readYaml(text)
  throw new Error(NO_SERVERS)
}

function readJson(text: string, start: string): unknown {
  // What copying from a web page leaves: non-breaking indentation, a line of dots, the comma before the next item.
  const tidy = text
    .replace(/^[ \t]*\u00a0[ \t\u00a0]*/gm, ' ')
    .replace(/^[ \t]*(\.\.\.|…),?[ \t]*$/gm, '')
    .trimEnd()
    .replace(/,$/, '')
  return parseLenientJson(start.startsWith('"') ? `{${tidy}\n}` : tidy)
}

/** Stands in for the TOML and YAML libraries' errors, which quote the line, secrets and all. */
function errorOnLine(text: string, line: number, cause: string): Error {
  const content = text.split('\n', line).at(-1) ?? ''
  const hint = /[\u00a0“”]/.test(content) ? ' It holds a non-breaking space or curly quotes: type those again.' : ''
  return new Error(`Error on line ${line}: ${cause}${hint}`)
}

/** The library limits how deep brackets go, but not `a.b.c`. */
const DEEP_TOML_KEY = new RegExp(String.raw`^[ \t[]*(?:(?:[\w-]+|"[^"\n]*"|'[^'\n]*') *\. *){${MAX_DEPTH}}`, 'm')

function readToml(text: string): unknown {
  checkMatches('TOML tables', text, /^[ \t]*\[|\{/gm)
  const deepKey = text.search(DEEP_TOML_KEY)
  if (deepKey >= 0) throw errorOnLine(text, text.slice(0, deepKey).split('\n').length, TOO_DEEP)
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    if (!(error instanceof TomlError)) throw new Error('This is not valid TOML.')
    const [summary = ''] = error.message.replace('Invalid TOML document: ', '').split('\n')
    const cause = /escape/.test(summary) ? 'between double quotes, a backslash must be doubled' : summary
    throw errorOnLine(text, error.line, `${cause}.`)
  }
}

const YAML_CAUSES: Record<string, string> = {
  BAD_DQ_ESCAPE: 'between double quotes, a backslash must be doubled.',
  TAB_AS_INDENT: 'indent with spaces, not tabs.',
  BAD_SCALAR_START: 'a value that starts with a sign such as @ needs quotes around it.',
  MULTIPLE_DOCS: 'a second document starts here. Import one at a time.',
  RESOURCE_EXHAUSTION: 'this is nested too deeply.',
}

/** Counting keeps nothing in memory, while parsing takes up to a kilobyte for each token. */
function checkYamlSize(text: string): void {
  checkMatches('YAML lines', text, /\n/g)
  let [tokens, aliases] = [0, 0]
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token)
    if (type !== 'space' && type !== 'scalar') checkLimit('YAML tokens', ++tokens)
    if (type === 'alias') checkLimit('YAML aliases', ++aliases)
  }
}

function readYaml(text: string): unknown {
  checkYamlSize(text)
  const lineCounter = new LineCounter()
  const errorAt = (offset: number, cause = 'check the indentation, quotes and brackets.'): Error =>
    errorOnLine(text, lineCounter.linePos(offset).line, cause)
  const document = parseDocument(text, {
    // Values stay as typed: the version 3.10 must not become 3.1.
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    // The library's own check takes quadratic time.
    uniqueKeys: false,
    logLevel: 'error',
    lineCounter,
  })
  const [error] = document.errors
  if (error) throw errorAt(error.pos[0], YAML_CAUSES[error.code])
  visit(document, {
    Map: (_key, map) => {
      const names = new Set<unknown>()
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        if (names.has(key.value)) throw errorAt(key.range?.[0] ?? 0, 'this name is used twice. Rename or remove one.')
        names.add(key.value)
      }
    },
  })
  try {
    return document.toJS()
  } catch {
    throw new Error('An alias (*name) in the YAML points nowhere, or is repeated too often.')
  }
}
