// The request as the model reads it: one pass gives the digests that signatures and the cache rest on, and the tokens.
import { createHash } from 'node:crypto'
import { countPages } from './check-media.ts'
import type { Body, Part, Tool } from './shape.ts'
import { withNested, type Placed, type Turn } from './walk.ts'

const TOKENS_PER_IMAGE_OR_PAGE = 1500

export type Prompt = {
  /** For each turn, and once more for the end: a digest of all that comes before, without thinking. */
  contexts: string[]
  /** Each point at which an earlier request could have ended, thinking included. The last is the whole request. */
  prefixes: { key: string; tokens: number }[]
  tokens: number
}

export function tokensOf(characters: number): number {
  return Math.ceil(characters / 4)
}

export function readPrompt(body: Body, turns: Turn[]): Prompt {
  const hash = createHash('sha256')
  const thoughts = createHash('sha256').update(body.model)
  const digest = (): string => hash.copy().digest('hex')
  const deferred = new Map(body.tools.filter((tool) => tool.defer_loading).map((tool) => [tool.name, tool]))
  const prompt: Prompt = { contexts: [], prefixes: [], tokens: 0 }

  function readTool({ cache_control, ...tool }: Tool): void {
    const json = canonical(tool)
    hash.update(json)
    prompt.tokens += tokensOf(json.length)
  }

  function readBlock(placed: Placed): void {
    const { block } = placed
    prompt.tokens += blockTokens(placed)
    if (block.type === 'thinking') thoughts.update(block.signature)
    else hash.update(canonical(ownFields(block)))
    if (block.type !== 'tool_reference') return
    // A deferred tool enters the prompt where it is first referred to.
    const tool = deferred.get(block.tool_name)
    if (tool) readTool(tool)
    deferred.delete(block.tool_name)
  }

  for (const tool of body.tools) if (!tool.defer_loading) readTool(tool)
  for (const block of body.system) readBlock({ block, path: 'system' })
  for (const turn of turns) {
    prompt.contexts.push(digest())
    hash.update(turn.role)
    for (const placed of turn.blocks) {
      for (const nested of withNested(placed)) readBlock(nested)
      prompt.prefixes.push({ key: digest() + thoughts.copy().digest('hex'), tokens: prompt.tokens })
    }
  }
  prompt.contexts.push(digest())
  return prompt
}

/** A block without its cache marker, and with a count in place of the nested blocks, which are read after it. */
function ownFields(block: Part): object {
  const own = { ...block, cache_control: undefined }
  if ('content' in block) return { ...own, content: block.content.length }
  if (block.type === 'document' && block.source.type === 'content')
    return { ...own, source: block.source.content.length }
  return own
}

function canonical(value: object): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'object' && item !== null && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  )
}

function blockTokens({ block, path }: Placed): number {
  switch (block.type) {
    case 'text':
      return tokensOf(block.text.length)
    case 'thinking':
      return tokensOf(block.thinking.length)
    case 'tool_use':
      return tokensOf(block.name.length + JSON.stringify(block.input).length)
    case 'image':
      return TOKENS_PER_IMAGE_OR_PAGE
    case 'document':
      if (block.source.type === 'base64') return countPages(block.source.data, path) * TOKENS_PER_IMAGE_OR_PAGE
      return block.source.type === 'text' ? tokensOf(block.source.data.length) : 0
    default:
      return 0
  }
}
