import type { MarkedToken, Token, Tokens } from 'marked'
import { memo, type ReactNode } from 'react'
import { CodeBlock } from './CodeBlock.tsx'
import { inBundles } from './inBundles.tsx'
import { Inline } from './Inline.tsx'
import type { Block } from './reply.ts'

/** From this many characters, a paragraph is worth skipping by itself when it is out of view. */
const LONG_PARAGRAPH = 4000

export function sameBlock(a: Block, b: Block | undefined): boolean {
  return a === b || (a.length === b?.length && a.every((token, index) => sameToken(token, b[index])))
}

function sameToken(a: MarkedToken, b: MarkedToken | undefined): boolean {
  return a === b || (a.type === b?.type && a.raw === b.raw)
}

export const BlockView = memo(
  function BlockView({ block }: { block: Block }): ReactNode {
    return draw(block, 'auto')
  },
  (before, after) => sameBlock(before.block, after.block),
)

/** A list item or a quote takes its direction from the text inside it, but only from text without a `dir` of its own. */
function Nested({ token }: { token: Token }): ReactNode {
  return draw([token as MarkedToken], undefined)
}

function drawNested(tokens: Token[]): ReactNode {
  return tokens
    .filter((token) => token.type !== 'checkbox' && token.type !== 'space')
    .map((token, index) => <Nested key={index} token={token} />)
}

function draw(block: Block, dir: 'auto' | undefined): ReactNode {
  const [token] = block
  switch (token?.type) {
    // The text of a tight list is a paragraph too, so that its nodes stay when the list turns out to be loose.
    case 'text':
    case 'paragraph': {
      const checkbox = token.tokens?.find((child) => child.type === 'checkbox')
      return (
        <p dir={dir} className={token.text.length > LONG_PARAGRAPH ? 'markdown-part' : undefined}>
          <Inline source={token.text.slice(checkbox?.raw.length)} />
        </p>
      )
    }
    case 'heading': {
      const Heading = `h${token.depth}` as 'h1'
      // A model picks levels for their size and skips some, so the page's outline gets them all at one level.
      return token.text === '' ? null : (
        <Heading dir={dir} aria-level={2}>
          <Inline source={token.text} />
        </Heading>
      )
    }
    case 'code':
      return <CodeBlock pieces={block.filter((piece) => piece.type === 'code')} />
    case 'list':
      return <List pieces={block.filter((piece) => piece.type === 'list')} />
    case 'table':
      return <Table table={token} />
    case 'blockquote':
      return <blockquote dir="auto">{drawNested(token.tokens)}</blockquote>
    case 'hr':
      return <hr />
    case 'html':
      return (
        <p dir={dir} className="markdown-literal">
          <Inline source={token.text.trimEnd()} literal />
        </p>
      )
    default:
      return null
  }
}

function List({ pieces }: { pieces: Tokens.List[] }): ReactNode {
  const lists = []
  let start = Number(pieces[0]?.start)
  for (const [index, list] of pieces.entries()) {
    lists.push(<ListPiece key={index} list={list} start={start} />)
    start += list.items.length
  }
  return (
    <div
      className={pieces.some((list) => list.loose) ? 'markdown-loose' : 'markdown-tight'}
      data-digits={String(start - 1).length}
    >
      {inBundles(lists, 'div')}
    </div>
  )
}

const ListPiece = memo(function ListPiece({ list, start }: { list: Tokens.List; start: number }): ReactNode {
  const items = list.items.map((item, index) => <Item key={index} item={item} />)
  return list.ordered ? (
    <ol start={start} className="markdown-part">
      {items}
    </ol>
  ) : (
    <ul className="markdown-part">{items}</ul>
  )
})

const Item = memo(
  function Item({ item }: { item: Tokens.ListItem }): ReactNode {
    return (
      <li dir="auto" className={item.task ? 'markdown-task' : undefined}>
        {item.task && <input type="checkbox" checked={item.checked} disabled aria-label="Done" />}
        {drawNested(item.tokens)}
      </li>
    )
  },
  (before, after) => sameToken(before.item, after.item),
)

function Table({ table }: { table: Tokens.Table }): ReactNode {
  return (
    <div className="markdown-table" dir="auto" role="group" aria-label="Table" tabIndex={0}>
      <table>
        <thead>
          <tr>{table.header.map(drawCell)}</tr>
        </thead>
        <tbody>
          {table.rows.map((row, index) => (
            <tr key={index}>{row.map(drawCell)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function drawCell({ header, text, align }: Tokens.TableCell, index: number): ReactNode {
  const Cell = header && text !== '' ? 'th' : 'td'
  return (
    <Cell key={index} data-align={align}>
      <Inline source={text} />
    </Cell>
  )
}
