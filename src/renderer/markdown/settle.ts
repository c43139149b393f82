import type { MarkedToken, Tokens } from 'marked'
import { lexBlocks } from './lexer.ts'

/** How much unsettled text gathers before its front is settled. Every update lexes up to this much. */
const WINDOW = 4096
/** A paragraph or HTML block that outgrows this is broken in two. */
const PROSE_LIMIT = 2 * WINDOW
/** The same for a table, a quote, one item of a list or one line of code. */
const BLOCK_LIMIT = 8 * WINDOW

export interface Cut {
  /** The tokens that no later text can change. */
  tokens: MarkedToken[]
  rest: string
  /** Whether the first token of `rest` is a further piece of the last of `tokens`. */
  continues: boolean
}

/**
 * Cuts the front off a long text. The cut depends only on a full window of text, so it falls in the same place
 * however that text arrived.
 */
export function settle(text: string): Cut | undefined {
  for (let size = WINDOW; size < text.length; size *= 2) {
    // Half a line can look like anything: "1" may yet become an item of the list above it.
    const lines = text.slice(0, text.lastIndexOf('\n', size - 1) + 1)
    const tokens = lexBlocks(lines)
    const cut = betweenBlocks(text, tokens) ?? insideBlock(text, lines, tokens) ?? byForce(text, size)
    if (cut) return cut
  }
  return undefined
}

function betweenBlocks(text: string, tokens: MarkedToken[]): Cut | undefined {
  let cut: Cut | undefined
  let offset = 0
  let mayBeDefinition = false
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'space') mayBeDefinition = false
    else if (index > 0 && !mayBeDefinition) {
      cut = { tokens: tokens.slice(0, index), rest: text.slice(offset), continues: false }
    }
    // The label or title of a link definition can run on, over what looked like blocks, until a blank line.
    mayBeDefinition ||= /^ {0,3}\[/.test(token.raw)
    offset += token.raw.length
  }
  return cut
}

/** Lists and fenced code can be cut with no change of meaning: between items, and between lines. */
function insideBlock(text: string, lines: string, tokens: MarkedToken[]): Cut | undefined {
  const [token] = tokens
  if (token?.type === 'list' && token.items.length > 1) {
    const items = token.items.slice(0, -1)
    const raw = items.map((item) => item.raw).join('')
    return { tokens: [{ ...token, raw, items }], rest: text.slice(raw.length), continues: true }
  }
  if (isFenced(token) && token.text !== '' && lexBlocks(`${lines}more`).length === 1) {
    return { tokens, rest: firstLines(text, 1) + text.slice(lines.length), continues: true }
  }
  return undefined
}

/** Breaks a block that has outgrown its limit, at the end of a line or a word if there is one. */
function byForce(text: string, size: number): Cut | undefined {
  if (size < PROSE_LIMIT) return undefined
  const window = text.slice(0, size)
  const end = [window.lastIndexOf('\n') + 1, window.lastIndexOf(' ') + 1].find((index) => index > size / 2)
  const front = end ? window.slice(0, end) : window.replace(/[\uD800-\uDBFF]$/, '')
  const tokens = lexBlocks(front)
  const last = tokens.at(-1)
  const rest = text.slice(front.length)

  const isProse = tokens.length === 1 && (last?.type === 'paragraph' || last?.type === 'html')
  if (!isProse && size < BLOCK_LIMIT) return undefined

  // A table starts again under its header, and code under its fence, unless those are themselves what is too long.
  const opening = last ? firstLines(last.raw, last.type === 'table' ? 2 : 1) : ''
  const reopens = (last?.type === 'table' || isFenced(last)) && opening.length < WINDOW
  return { tokens, rest: reopens ? opening + rest : rest, continues: reopens && isFenced(last) }
}

function isFenced(token: MarkedToken | undefined): token is Tokens.Code {
  return token?.type === 'code' && token.codeBlockStyle !== 'indented'
}

function firstLines(text: string, count: number): string {
  return `${text.split('\n', count).join('\n')}\n`
}
