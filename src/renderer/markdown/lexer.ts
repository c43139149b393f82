import { getDefaults, Lexer, type Links, type MarkedToken, type Token, type TokensList } from 'marked'

const MAX_DEPTH = 24
/** How many times over marked may read its input. Some nestings make it backtrack without end. */
const MAX_PASSES = 64
/** The search for a closing delimiter is quadratic in their number. */
const MAX_DELIMITERS = 1500

/**
 * CommonMark wants a space outside bold text that starts or ends with punctuation, but Chinese and Japanese have no
 * spaces: `**注意：**这是`. A noncharacter, put between the stars and the punctuation while lexing, counts as a letter.
 */
const CJK_PUNCTUATION = '[、。〈-】〔-〟！（），：；？“”]'
const BOLD_BESIDE_CJK_PUNCTUATION = new RegExp(
  String.raw`(?<=\p{L}\*\*)(?=${CJK_PUNCTUATION})|(?<=${CJK_PUNCTUATION})(?=\*\*[\p{L}\p{N}])`,
  'gu',
)
const PADDING = '\uFDD0'

/** marked's lexer, made to throw on input that would exhaust the stack or hold up the window. */
class BoundedLexer extends Lexer {
  #depth = 0
  #budget: number

  constructor(source: string) {
    super({ ...getDefaults(), breaks: true })
    this.#budget = MAX_PASSES * source.length
  }

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): TokensList {
    return this.#spend(source, () => super.blockTokens(source, tokens, clipped) as TokensList)
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    return this.#spend(source, () => super.inlineTokens(source, tokens))
  }

  #spend<Result>(source: string, lex: () => Result): Result {
    this.#budget -= source.length
    if (this.#budget < 0 || this.#depth === MAX_DEPTH) throw new RangeError('The Markdown is nested too deeply')
    this.#depth++
    try {
      return lex()
    } finally {
      this.#depth--
    }
  }
}

/** The blocks of `source`, with the text inside them left for `lexInline`. */
export function lexBlocks(source: string): MarkedToken[] {
  try {
    return new BoundedLexer(source).blockTokens(source) as MarkedToken[]
  } catch {
    return [literal(source)]
  }
}

export function lexInline(source: string, definitions?: Links): MarkedToken[] {
  if ((source.match(/[*_~[<]/g)?.length ?? 0) > MAX_DELIMITERS) return [literal(source)]
  const lexer = new BoundedLexer(source)
  if (definitions) lexer.tokens.links = definitions
  try {
    const padded = source.includes('**') ? source.replace(BOLD_BESIDE_CJK_PUNCTUATION, PADDING) : source
    const tokens = lexer.inlineTokens(padded) as MarkedToken[]
    if (padded !== source) tokens.forEach(unpad)
    return tokens
  } catch {
    return [literal(source)]
  }
}

function unpad(token: Token): void {
  token.raw = token.raw.replaceAll(PADDING, '')
  if ('text' in token) token.text = String(token.text).replaceAll(PADDING, '')
  if ('href' in token) token.href = String(token.href).replaceAll(PADDING, '')
  if ('tokens' in token) token.tokens?.forEach(unpad)
}

/** Raw HTML is shown just as it was written, which makes it the token for plain text too. */
function literal(source: string): MarkedToken {
  return { type: 'html', raw: source, text: source, pre: false, block: true }
}
