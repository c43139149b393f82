import { createHighlighterCoreSync, type GrammarState } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { grammars } from './grammars.ts'
import type { Job, Run } from './protocol.ts'

/** Longer lines, such as minified code, stay plain. */
const MAX_LINE_LENGTH = 1000

const scopesByKind = {
  plain: ['keyword.operator', 'meta.template.expression', 'meta.embedded', 'storage.modifier.import'],
  comment: ['comment', 'string.quoted.docstring', 'meta.diff.header', 'meta.diff.range'],
  keyword: ['keyword', 'storage', 'keyword.operator.new', 'keyword.operator.expression', 'entity.name.tag'],
  string: ['string', 'markup.inline.raw'],
  constant: ['constant', 'variable.language', 'entity.other.attribute-name'],
  name: ['entity.name.function', 'entity.name.type', 'support.function', 'support.type', 'markup.heading'],
  added: ['markup.inserted'],
  removed: ['markup.deleted'],
}

// The theme's "colours" are the names of the kinds. The style sheet gives them real ones, for light and dark.
const theme = {
  name: 'kinds',
  fg: 'plain',
  bg: 'none',
  settings: Object.entries(scopesByKind).map(([kind, scope]) => ({ scope, settings: { foreground: kind } })),
}

const shiki = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [theme],
  langs: [],
})

/** A growing piece of code is sent again and again with the same context. */
let lastContext: { key: string; state: GrammarState } | undefined

export async function colour({ language, code, context }: Job): Promise<Run[]> {
  if (!shiki.getLoadedLanguages().includes(language)) await shiki.loadLanguage(grammars[language])
  const options = { lang: language, theme: theme.name, tokenizeMaxLineLength: MAX_LINE_LENGTH, tokenizeTimeLimit: 0 }

  const before = context.join('')
  const key = `${language} ${before}`
  if (lastContext?.key !== key) lastContext = { key, state: shiki.getLastGrammarState(before, options) }
  const lines = shiki.codeToTokensBase(code, { ...options, grammarState: lastContext.state })

  const runs: Run[] = []
  for (const [index, tokens] of lines.entries()) {
    if (index > 0) extend(runs, '\n', undefined)
    for (const { content, color } of tokens) extend(runs, content, color && color !== 'plain' ? color : undefined)
  }
  return runs
}

/** White space has no colour, so it joins any run. That halves the number of nodes on the page. */
function extend(runs: Run[], text: string, kind: string | undefined): void {
  const last = runs.at(-1)
  if (last && (last.kind === kind || text.trim() === '')) last.text += text
  else runs.push({ text, kind })
}
