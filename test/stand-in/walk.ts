// Two views of a request's messages, for the checks to share.
import type { Body, Part } from './shape.ts'

export type Placed = { block: Part; path: string }
export type Turn = { role: string; path: string; blocks: Placed[] }

/** The API reads neighbouring messages of one role as a single turn. */
export function turnsOf({ messages }: Body): Turn[] {
  const turns: Turn[] = []
  for (const [index, { role, content }] of messages.entries()) {
    const path = `messages.${index}`
    if (turns.at(-1)?.role !== role) turns.push({ role, path, blocks: [] })
    for (const placed of place(content, `${path}.content`)) turns.at(-1)!.blocks.push(placed)
  }
  return turns
}

/** Every block of the request, however deeply it is nested. */
export function allBlocks(body: Body, turns: Turn[]): Placed[] {
  return [...place(body.system, 'system'), ...turns.flatMap((turn) => turn.blocks)].flatMap(withNested)
}

export function withNested(placed: Placed): Placed[] {
  return [placed, ...children(placed).flatMap(withNested)]
}

function children({ block, path }: Placed): Placed[] {
  if ('content' in block) return place(block.content, `${path}.${block.type}.content`)
  if (block.type !== 'document' || block.source.type !== 'content') return []
  return place(block.source.content, `${path}.document.source.content.content`)
}

function place(blocks: Part[], path: string): Placed[] {
  return blocks.map((block, index) => ({ block, path: `${path}.${index}` }))
}

export function callIds(turn: Turn | undefined): string[] {
  return turn?.blocks.flatMap(({ block }) => (block.type === 'tool_use' ? [block.id] : [])) ?? []
}
