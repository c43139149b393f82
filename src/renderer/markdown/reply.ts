import type { Links, MarkedToken, Token } from 'marked'
import { lexBlocks } from './lexer.ts'
import { settle } from './settle.ts'

/** A top-level block. It is one token, except that a long list or code block comes in several pieces. */
export type Block = readonly MarkedToken[]

/** A text that may still grow, as far as it has been read. */
export interface Reply {
  text: string
  settled: readonly Block[]
  /** The unsettled end of the text. */
  tail: string
  /** Whether the tail starts with a further piece of the last settled block. */
  continues: boolean
}

export const emptyReply: Reply = { text: '', settled: [], tail: '', continues: false }

/** Reads what `text` adds to the reply, or all of it if it replaces the reply. */
export function read(reply: Reply, text: string): Reply {
  // Comparing a slice is many times quicker than startsWith on long strings.
  const head = text.slice(0, reply.text.length)
  if (head !== reply.text) return read(emptyReply, text)

  let added = text.slice(head.length)
  if (head.endsWith('\r') && added.startsWith('\n')) added = added.slice(1)

  // Tokens are slices, which keep their source alive: they must come from this copy, not from each version of `text`.
  let tail = reply.tail + added.replace(/\r\n?/g, '\n')
  let { settled, continues } = reply
  for (let cut = settle(tail); cut; cut = settle(tail)) {
    settled = append(settled, cut.tokens, continues)
    tail = cut.rest
    continues = cut.continues
  }
  return { text, settled, tail, continues }
}

export function blocksOf({ settled, tail, continues }: Reply, streaming: boolean): readonly Block[] {
  // An unfinished line of bare markers is held back: a "-" would turn the paragraph above into a heading for a moment.
  const lastLine = tail.lastIndexOf('\n') + 1
  const undecided = streaming && /^[-=*+#>`~|: ]{1,200}$/.test(tail.slice(lastLine))
  return append(settled, lexBlocks(undecided ? tail.slice(0, lastLine) : tail), continues)
}

function append(blocks: readonly Block[], tokens: MarkedToken[], continues: boolean): readonly Block[] {
  const added = tokens.filter((token) => token.type !== 'space').map((token) => [token])
  const [open, next] = [blocks.at(-1), added[0]]
  if (!continues || !open || !next || open[0]?.type !== next[0]?.type) return blocks.concat(added)
  return blocks.slice(0, -1).concat([[...open, ...next]], added.slice(1))
}

/** The link definitions among `blocks`, if there are any. The first of a name wins. */
export function definitionsIn(blocks: readonly Block[]): Links | undefined {
  let definitions: Links | undefined
  function visit(tokens: readonly Token[]): void {
    for (const token of tokens as MarkedToken[]) {
      if (token.type === 'def') (definitions ??= Object.create(null) as Links)[token.tag] ??= token
      if (token.type === 'list') visit(token.items)
      if (token.type === 'list_item' || token.type === 'blockquote') visit(token.tokens)
    }
  }
  blocks.forEach(visit)
  return definitions
}
