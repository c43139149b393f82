import { printParseErrorCode, visit } from 'jsonc-parser'
import { isObject, type JsonObject } from '../../../shared/json.ts'
import { looksLikeServer } from './keys.ts'
import { MAX_DEPTH, TOO_DEEP } from './limits.ts'

const DOUBLE_THE_BACKSLASH = 'a backslash must be doubled in JSON, as in "C:\\\\folder\\\\file".'

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: DOUBLE_THE_BACKSLASH,
  InvalidUnicode: DOUBLE_THE_BACKSLASH,
  InvalidCharacter: 'a tab or another control character stands between quotes. Remove it, or write a tab as \\t.',
  UnexpectedEndOfString: 'a closing quote is missing. If a backslash stands before it, the backslash must be doubled.',
  UnexpectedEndOfComment: 'a comment is never closed with */.',
  PropertyNameExpected: 'a name in double quotes is missing.',
  ValueExpected: 'a value is missing, or there is a comma too many.',
  ColonExpected: 'a colon is missing after a name.',
  CommaExpected: 'a comma or a closing bracket is missing, here or at the end of the line before.',
  CloseBraceExpected: 'a closing } is missing.',
  CloseBracketExpected: 'a closing ] is missing.',
  EndOfFileExpected: 'more text follows the end of the JSON. Look for a } too many, or a missing {.',
}

const CAUSES_BY_SYMBOL: [RegExp, string][] = [
  [/^[“”„‟‘’«»]/, 'curly quotes are not JSON quotes. Replace them with straight ones (").'],
  [/^`{3}/, 'this is a Markdown fence. Remove it.'],
  [/^['`]/, 'JSON needs double quotes ("), not single ones.'],
  [/^#/, 'a comment starts with // in JSON, not with #.'],
  [/^(\.\.\.|…)/, 'the dots stand for something left out. Remove them.'],
  [/^\0/, 'this looks like UTF-16 without a byte order mark. Save it as UTF-8.'],
  [/^[\s\p{Cf}\p{Cc}]/u, 'there is an invisible character, such as a non-breaking space. Type the spaces again.'],
  [/^(NaN|Infinity|-$)/, 'this is not a number that JSON allows.'],
  [/^(True|False|None)\b/, 'JSON spells these true, false and null.'],
]

/** JSON with comments and trailing commas. An error names the line and never quotes it: it may hold a secret. */
export function parseLenientJson(source: string): unknown {
  const text = source.replace(/^\uFEFF/, '')
  if (text.trim() === '') throw new Error('The config is empty.')
  const top: unknown[] = []
  const open: (JsonObject | unknown[])[] = [top]
  let key = ''

  const add = (value: unknown): void => {
    const parent = open.at(-1)!
    if (Array.isArray(parent)) parent.push(value)
    else if (key !== '__proto__') parent[key] = value
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true })
  }
  const enter = (container: JsonObject | unknown[], line: number): void => {
    if (open.length > MAX_DEPTH) throw errorAt(line, TOO_DEEP)
    add(container)
    open.push(container)
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => enter({}, line),
      onArrayBegin: (_offset, _length, line) => enter([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: add,
      onObjectProperty: (name, _offset, _length, line) => {
        // Of two equal keys the last wins, as in every host, unless that would lose a server.
        if (holdsServer((open.at(-1) as JsonObject)[name])) {
          throw errorAt(line, 'this name is used twice, so a server would be lost. Rename one, or merge the two.')
        }
        key = name
      },
      onError: (code, offset, length, line) => {
        throw errorAt(line, causeOf(printParseErrorCode(code), text.slice(offset, offset + length)))
      },
    },
    { allowTrailingComma: true },
  )
  return top[0]
}

function holdsServer(value: unknown): boolean {
  return isObject(value) && (looksLikeServer(value) || Object.values(value).some(holdsServer))
}

function causeOf(code: ReturnType<typeof printParseErrorCode>, token: string): string {
  if (code === 'UnexpectedEndOfString' && /[“”]/.test(token)) return causeOf('InvalidSymbol', '”')
  return (
    CAUSES[code] ??
    CAUSES_BY_SYMBOL.find(([symbol]) => symbol.test(token))?.[1] ??
    'this is not JSON. Names and texts need double quotes around them.'
  )
}

function errorAt(lineIndex: number, cause: string): Error {
  return new Error(`Error on line ${lineIndex + 1}: ${cause}`)
}
