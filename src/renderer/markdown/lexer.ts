import { getDefaults, Lexer, type Links, type MarkedToken, type Token, type TokensList } from 'marked'

const MAX_DEPTH = 24
/** How many times over marked may read its input. Some nestings make it backtrack without end. */
const MAX_PASSES = 64
/** The search for a closing delimiter is quadratic in their number. */
const MAX_DELIMITERS = 1500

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
    return lexer.inlineTokens(source) as MarkedToken[]
  } catch {
    return [literal(source)]
  }
}

/** Raw HTML is shown just as it was written, which makes it the token for plain text too. */
function literal(source: string): MarkedToken {
  return { type: 'html', raw: source, text: source, pre: false, block: true }
}
