import { memo, useMemo, useState, type ReactNode } from 'react'
import { BlockView, sameBlock } from './BlockView.tsx'
import { inBundles } from './inBundles.tsx'
import { Definitions } from './Inline.tsx'
import { blocksOf, definitionsIn, emptyReply, read, type Block } from './reply.ts'
import './markdown.css'

/** React and layout both pass over a whole group at the cost of one block. */
const BLOCKS_PER_GROUP = 32

/** Draws untrusted Markdown. As `text` grows, only its end is lexed and drawn again. */
export function Markdown({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  const [reply, setReply] = useState(() => read(emptyReply, text))
  if (reply.text !== text) setReply(read(reply, text))

  const blocks = useMemo(() => blocksOf(reply, streaming), [reply, streaming])
  // A definition can change any block, so they all take effect at once, when the text is complete.
  const definitions = useMemo(() => (streaming ? undefined : definitionsIn(blocks)), [blocks, streaming])

  const groups = []
  for (let start = 0; start < blocks.length; start += BLOCKS_PER_GROUP) {
    groups.push(<Group key={start} blocks={blocks.slice(start, start + BLOCKS_PER_GROUP)} />)
  }
  return (
    <div className="markdown">
      <Definitions value={definitions}>{inBundles(groups, 'div')}</Definitions>
    </div>
  )
}

const Group = memo(
  function Group({ blocks }: { blocks: Block[] }): ReactNode {
    return (
      <div className="markdown-group markdown-part">
        {blocks.map((block, index) => (
          <BlockView key={index} block={block} />
        ))}
      </div>
    )
  },
  (before, after) =>
    before.blocks.length === after.blocks.length &&
    before.blocks.every((block, index) => sameBlock(block, after.blocks[index])),
)
