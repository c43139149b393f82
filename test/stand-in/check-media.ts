import { inflateSync } from 'node:zlib'
import type Anthropic from '@anthropic-ai/sdk'
import { imageSize } from 'image-size'
import { refuse } from './errors.ts'
import type { Placed } from './walk.ts'

const MAX_IMAGE_BASE64 = 10 * 1024 * 1024
const MANY_IMAGES = 20

export function checkMedia(blocks: Placed[], model: Anthropic.ModelInfo): void {
  const limit = (model.max_input_tokens ?? Infinity) <= 200_000 ? 100 : 600
  const images = blocks.filter(({ block }) => block.type === 'image').length
  if (images > limit) refuse(`messages: too many images: ${images} > ${limit} maximum`)

  let pages = 0
  for (const { block, path } of blocks) {
    if ((block.type !== 'image' && block.type !== 'document') || block.source.type !== 'base64') continue
    const where = `${path}.${block.type}.source.base64`
    if (block.type === 'image') checkImage(block.source, images > MANY_IMAGES, where)
    else pages += countPages(block.source.data, where)
    if (pages > limit) refuse(`${where}.data: A maximum of ${limit} PDF pages may be provided.`)
  }
}

function checkImage({ data, media_type }: { data: string; media_type: string }, many: boolean, path: string): void {
  if (data.length > MAX_IMAGE_BASE64) {
    refuse(`${path}: image exceeds 10 MB maximum: ${data.length} bytes > ${MAX_IMAGE_BASE64} bytes`)
  }
  const { type, width, height } = measure(decode(data, path), path)
  const actual = `image/${type === 'jpg' ? 'jpeg' : type}`
  if (actual !== media_type) {
    refuse(`${path}: The image was specified using the ${media_type} media type, but appears to be ${actual}`)
  }
  if (width === 0 || height === 0) refuse(`${path}.data: Could not process image`)
  const side = many ? 3000 : 8000
  if (Math.max(width, height) > side) {
    const scope = many ? ' for many-image requests' : ''
    refuse(`${path}.data: At least one of the image dimensions exceed max allowed size${scope}: ${side} pixels`)
  }
}

function measure(bytes: Buffer, path: string): ReturnType<typeof imageSize> {
  try {
    return imageSize(bytes)
  } catch {
    refuse(`${path}.data: Could not process image`)
  }
}

/** Counts page objects, including those in compressed object streams. It is no full parser. */
export function countPages(data: string, path: string): number {
  const bytes = decode(data, path)
  const source = bytes.toString('latin1')
  if (/\/Encrypt\s*(\d|<<)/.test(source)) refuse(`${path}.data: The PDF specified is password protected.`)
  const packed = [...source.matchAll(/\/ObjStm\b[^]{0,500}?stream\r?\n/g)].map((match) =>
    inflated(bytes.subarray(match.index + match[0].length)),
  )
  const pages = [source, ...packed].join('\n').match(/\/Type\s*\/Page\b/g)?.length
  if (!source.slice(0, 1024).includes('%PDF-') || !pages) refuse(`${path}.data: The PDF specified was not valid.`)
  return pages
}

function inflated(bytes: Buffer): string {
  try {
    return inflateSync(bytes).toString('latin1')
  } catch {
    return '' // Not compressed, so its objects are counted with the rest of the file.
  }
}

function decode(data: string, path: string): Buffer {
  const bytes = Buffer.from(data, 'base64')
  // Node skips over what is not base64, so only the way back shows it.
  if (bytes.toString('base64') !== data) refuse(`${path}: invalid base64 data`)
  return bytes
}
