// The next request, as a pure function of the log. It is built at every step, so what runs for each message avoids
// `flatMap`, which is several times slower than `map` and `filter`.
import type {
  ContentBlockParam,
  DocumentBlockParam,
  ImageBlockParam,
  MessageCreateParamsBase,
  TextBlockParam,
  Tool,
  ToolResultBlockParam,
} from '@anthropic-ai/sdk/resources/messages'
import type { EventOf, Mend, ReplyBlock } from '../../shared/chat-events.ts'
import { type Part, partAsText, type StoredFile } from '../../shared/content.ts'
import type { Effort } from '../../shared/models.ts'
import type { Entry, ToolResult } from './conversation.ts'
import type { ChatLog } from './log.ts'

export interface BuiltRequest {
  request: MessageCreateParamsBase
  /** The file behind each image and document block of the request. */
  fileOf: Map<unknown, StoredFile>
}

type PlainBlock = TextBlockParam | ImageBlockParam | DocumentBlockParam
type Message = { role: 'user' | 'assistant'; content: ContentBlockParam[] }

const textBlock = (text: string): TextBlockParam => ({ type: 'text', text })
/** The API refuses a text block that is empty, or only white space. */
export const isNotBlank = (block: PlainBlock | ReplyBlock): boolean => block.type !== 'text' || /\S/.test(block.text)
const isThinking = (block: ReplyBlock): boolean => block.type === 'thinking' || block.type === 'redacted_thinking'

export function prefixOf(log: ChatLog): EventOf<'prefix'> {
  const prefix = log.last('prefix')
  if (!prefix) throw new Error('This chat has no prefix yet.')
  return prefix
}

/** A new prefix or a summary rewrites the request, so thinking and found tools from before this event are left out. */
function lastRewrite(log: ChatLog): number {
  return Math.max(prefixOf(log).id, log.last('summary')?.id ?? 0)
}

/** A mend lasts as long as its prefix: another model may take what was refused, and a server may have been fixed. */
function mendsOf(log: ChatLog): Mend[] {
  const { id } = prefixOf(log)
  return log.all('mend').flatMap((event) => (event.id > id ? [event.mend] : []))
}

/** The prefix's tools, then those found since. Where the model can defer them, appending keeps signatures valid. */
export function toolsOf(log: ChatLog): Tool[] {
  const prefix = prefixOf(log)
  const from = lastRewrite(log)
  const found = log.all('tools-found').flatMap((event) => (event.id > from ? event.tools : []))
  const dropped = mendsOf(log).flatMap((mend) => (mend.drop === 'tool' ? [mend.name] : []))
  const appended = prefix.model.plain ? found : found.map((tool) => ({ ...tool, defer_loading: true }))
  return [...prefix.tools, ...appended].filter(({ name }) => !dropped.includes(name))
}

export function buildRequest(
  log: ChatLog,
  base64Of: (fileId: string) => string | undefined,
  effort?: Effort,
): BuiltRequest {
  const prefix = prefixOf(log)
  const { model } = prefix
  const tools = toolsOf(log)
  const droppedFiles = mendsOf(log).flatMap((mend) => (mend.drop === 'files' ? mend.ids : []))
  const rewrite = lastRewrite(log)
  const thinkingMend = log.all('mend').findLast(({ mend }) => mend.drop === 'thinking')
  const thinkingFrom = Math.max(rewrite, thinkingMend?.id ?? 0)
  const fileOf = new Map<unknown, StoredFile>()

  function partBlock(part: Part): PlainBlock {
    const isTaken = (part.type === 'image' && model.images) || (part.type === 'pdf' && model.pdfs)
    const data = isTaken && !droppedFiles.includes(part.file.id) && base64Of(part.file.id)
    if (!isTaken || !data) return textBlock(partAsText(part))
    const source = { type: 'base64', media_type: part.file.mimeType, data }
    const block = (
      part.type === 'image' ? { type: 'image', source } : { type: 'document', source, title: part.file.name }
    ) as PlainBlock
    fileOf.set(block, part.file)
    return block
  }

  function resultContent({ isError, parts }: ToolResult, entryId: number): ToolResultBlockParam['content'] {
    const [first] = parts
    if (first?.type === 'tools' && !model.plain && entryId > rewrite) {
      const names = first.names.filter((name) => tools.some((tool) => tool.name === name && tool.defer_loading))
      if (names.length > 0) return names.map((name) => ({ type: 'tool_reference', tool_name: name }))
    }
    const blocks = (isError ? [textBlock(parts.map(partAsText).join('\n'))] : parts.map(partBlock)).filter(isNotBlank)
    return blocks.length > 0 ? blocks : [textBlock('(The tool returned nothing.)')]
  }

  function replyBlocks(blocks: ReplyBlock[], entryId: number): ContentBlockParam[] {
    const keepsThinking = !model.plain && entryId > thinkingFrom
    const kept = blocks.filter((block) => {
      if (block.type === 'text') return isNotBlank(block)
      return block.type === 'tool_use' || (keepsThinking && (block.type !== 'thinking' || block.signature !== ''))
    })
    // A message may not end with thinking.
    return kept.slice(0, kept.findLastIndex((block) => !isThinking(block)) + 1)
  }

  function toMessage(entry: Entry): Message {
    if (entry.kind === 'user') return { role: 'user', content: entry.parts.map(partBlock).filter(isNotBlank) }
    if (entry.kind === 'assistant') return { role: 'assistant', content: replyBlocks(entry.blocks, entry.id) }
    const content = entry.results.map((result): ToolResultBlockParam => {
      return {
        type: 'tool_result',
        tool_use_id: result.callId,
        is_error: result.isError,
        content: resultContent(result, entry.id),
      }
    })
    return { role: 'user', content }
  }

  const messages: Message[] = []
  for (const message of log.entries().map(toMessage)) {
    const last = messages.at(-1)
    if (last?.role === message.role) last.content.push(...message.content)
    else if (message.content.length > 0) messages.push(message)
  }

  const request: MessageCreateParamsBase = {
    model: model.id,
    max_tokens: model.outputTokens,
    system: prefix.system,
    tools,
    messages,
    ...(!model.plain && { cache_control: { type: 'ephemeral' } }),
    ...(model.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(effort && model.efforts.includes(effort) && { output_config: { effort } }),
  }
  return { request, fileOf }
}
