import { parseArgsStringToArgv } from 'string-argv'

interface CommandLine {
  command: string
  args: string[]
  env: Record<string, string>
}

// Quoted text comes first, so that nothing inside it is taken for one of the other two.
const QUOTED_VARIABLE_OR_CONTINUATION = /"[^"]*"|'[^']*'|(\$\{[^{}"']*\})|((?:\\|(?<=\s)[`^])[ \t]*\r?\n)/g
const LEADING_ASSIGNMENT = /\s*([A-Za-z_]\w*)=((?:"[^"]*"|'[^']*'|[^\s"']+)*)/gy

/** Splits a pasted command line. A backslash escapes nothing, so Windows paths survive. */
export function splitCommandLine(line: string): CommandLine {
  const text = line
    .replace(/^\s*\$\s+/, '')
    .replace(QUOTED_VARIABLE_OR_CONTINUATION, (match, variable?: string, continuation?: string) => {
      if (continuation) return ''
      return variable ? `"${variable}"` : match
    })
  const assignments = [...text.matchAll(LEADING_ASSIGNMENT)]
  const env = Object.fromEntries(
    assignments.map(([, name = '', value = '']) => [name, parseArgsStringToArgv(value)[0] ?? '']),
  )
  const [command = '', ...args] = parseArgsStringToArgv(text.replace(LEADING_ASSIGNMENT, ''))
  return { command, args, env }
}

/** The inverse of `splitCommandLine`: for showing and editing, never for a shell. */
export function joinCommandLine(words: string[]): string {
  return words.map((word, index) => (needsQuotes(word, index === 0) ? quote(word) : word)).join(' ')
}

function needsQuotes(word: string, isCommand: boolean): boolean {
  const hasOpenVariable = /\$\{[^{}]*$/.test(word)
  const readsAsPromptOrAssignment = isCommand && /^\$$|^\w+=/.test(word)
  return word === '' || /[\s"']/.test(word) || hasOpenVariable || readsAsPromptOrAssignment
}

function quote(word: string): string {
  if (!word.includes('"')) return `"${word}"`
  return `'${word.replaceAll("'", `'"'"'`)}'`
}
