// Makes what servers and users bring valid for the API, once, as it enters a chat.
import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import type { Part, StoredFile } from '../../shared/content.ts'
import { isObject } from '../../shared/json.ts'
import { count, formatBytes, head, messageOf, shorten } from '../../shared/text.ts'
import type { FileStore } from '../storage/file-store.ts'
import { type FitImage, isImage, prepareImage } from './images.ts'

export const MAX_OUTPUT_CHARACTERS = 50_000
/** Left free in a preview for the words around it. */
export const FRAME_CHARACTERS = 500
const MAX_IMAGES = 20

export interface Destination {
  chatId?: string
  maxCharacters?: number
}

export interface Intake {
  fromText(text: string, to: Destination): Part[]
  fromBlocks(blocks: ContentBlock[], to: Destination): Promise<Part[]>
  fromResult(result: CallToolResult, to: Destination): Promise<Part[]>
  /** Throws the reason where the image cannot be used. */
  fromImage(name: string, bytes: Buffer, to: Destination): Promise<Part>
  /** Keeps the whole text as a file. The model gets as much as fits, and the way to the rest. */
  fromDocument(name: string, text: string, to: Destination): Part
  keep(name: string, mimeType: string, bytes: Buffer, to: Destination): StoredFile
}

function isJsonOf(text: string, value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(text), value)
  } catch {
    return false
  }
}

/** Servers are asked to repeat structured content as text, and some wrap their content in it. Once is enough. */
function repeatsContent({ content, structuredContent }: CallToolResult): boolean {
  const values = isObject(structuredContent) ? Object.values(structuredContent) : []
  const wrapped: unknown = values.length === 1 ? values[0] : undefined
  const isRepeatedIn = (block: ContentBlock): boolean =>
    block.type === 'text' && (block.text === wrapped || isJsonOf(block.text, structuredContent))
  return isDeepStrictEqual(wrapped, content) || content.some(isRepeatedIn)
}

export function createIntake(files: FileStore, fitImage: FitImage): Intake {
  const keep: Intake['keep'] = (name, mimeType, bytes, { chatId }) =>
    files.keep(chatId, shorten(name, 200).toWellFormed(), shorten(mimeType, 100).toWellFormed(), bytes)

  function fromDocument(name: string, text: string, to: Destination): Part {
    const file = keep(name, 'text/plain', Buffer.from(text), to)
    const preview = head(text, (to.maxCharacters ?? MAX_OUTPUT_CHARACTERS) - FRAME_CHARACTERS).toWellFormed()
    const rest = `\n\n[This is the first ${preview.length} of ${text.length} characters. Call read_output with id "${file.id}" to read or search the rest.]`
    return { type: 'file', file, text: preview.length < text.length ? preview + rest : preview }
  }

  async function fromImage(name: string, bytes: Buffer, to: Destination): Promise<Part> {
    const image = await prepareImage(bytes, fitImage)
    return { type: 'image', file: keep(name, image.mimeType, image.bytes, to) }
  }

  function described(name: string, mimeType: string, bytes: Buffer, why: string, to: Destination): Part {
    const file = keep(name, mimeType, bytes, to)
    const text = `[${file.name} (${file.mimeType}, ${formatBytes(file.size)}) is kept for the user, but not passed on: ${why}.]`
    return { type: 'file', file, text }
  }

  async function convert(block: ContentBlock, images: number, to: Destination): Promise<Part> {
    if (block.type === 'text') return { type: 'text', text: block.text }
    if (block.type === 'resource_link') {
      const details = [block.name, block.mimeType, block.description].filter(Boolean).join(', ')
      return { type: 'text', text: `Link to the resource ${block.uri} (${details})` }
    }
    if (block.type === 'resource' && 'text' in block.resource) {
      return { type: 'text', text: `Resource ${block.resource.uri}:\n${block.resource.text}` }
    }
    const {
      name,
      data,
      mimeType = 'application/octet-stream',
    } = block.type === 'resource'
      ? {
          name: block.resource.uri,
          data: 'blob' in block.resource ? block.resource.blob : '',
          mimeType: block.resource.mimeType,
        }
      : { name: block.type, data: block.data, mimeType: block.mimeType }
    const bytes = Buffer.from(data, 'base64')
    if (block.type !== 'image' && !isImage(bytes))
      return described(name, mimeType, bytes, 'a model cannot take this type', to)
    if (images >= MAX_IMAGES)
      return described(name, mimeType, bytes, `one result passes on ${count(MAX_IMAGES, 'image')}`, to)
    return fromImage(name, bytes, to).catch((error: unknown) => described(name, mimeType, bytes, messageOf(error), to))
  }

  /** Joins neighbouring texts, or all of them into one document where they are too long. */
  function bound(parts: Part[], to: Destination): Part[] {
    const texts = parts.flatMap((part) => ('text' in part ? [part.text] : []))
    if (texts.reduce((sum, text) => sum + text.length + 1, -1) > (to.maxCharacters ?? MAX_OUTPUT_CHARACTERS)) {
      // The document holds the descriptions of the files too.
      const others = parts.flatMap((part) =>
        part.type === 'text' ? [] : [part.type === 'file' ? { ...part, text: '' } : part],
      )
      return [fromDocument('output.txt', texts.join('\n'), to), ...others]
    }
    const joined: Part[] = []
    for (const part of parts) {
      const last = joined.at(-1)
      if (part.type !== 'text') joined.push(part)
      else if (last?.type === 'text') last.text += `\n${part.text.toWellFormed()}`
      else joined.push({ type: 'text', text: part.text.toWellFormed() })
    }
    return joined
  }

  async function fromBlocks(blocks: ContentBlock[], to: Destination): Promise<Part[]> {
    const parts: Part[] = []
    let images = 0
    for (const block of blocks) {
      const part = await convert(block, images, to)
      if (part.type === 'image') images++
      parts.push(part)
    }
    return bound(parts, to)
  }

  return {
    fromText: (text, to) => bound([{ type: 'text', text }], to),
    fromBlocks,
    fromResult(result, to) {
      const { content, structuredContent } = result
      if (structuredContent === undefined || repeatsContent(result)) return fromBlocks(content, to)
      return fromBlocks([...content, { type: 'text', text: JSON.stringify(structuredContent) }], to)
    },
    fromImage,
    fromDocument,
    keep,
  }
}
