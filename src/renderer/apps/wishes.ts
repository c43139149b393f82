// What an app may only ask for. Each is read into plain values first, so that what is shown is what happens.
import { isObject, type JsonObject } from '../../shared/json.ts'
import { isOpenable } from '../../shared/links.ts'

export type Wish =
  | { kind: 'link'; url: string }
  | { kind: 'message'; text: string }
  | { kind: 'download'; files: { name: string; bytes: Uint8Array<ArrayBuffer> }[] }

const MAX_TEXT_CHARACTERS = 50_000
const MAX_FILES = 10

const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : [])

export function linkWish(address: unknown): Wish {
  if (typeof address !== 'string' || !isOpenable(address))
    throw new Error('Only http, https and mailto links are opened.')
  return { kind: 'link', url: new URL(address).href }
}

/** The words of a message, or of context for the model. */
export function textIn({ content, structuredContent }: JsonObject): string {
  const texts = objectsIn(content).flatMap(({ text }) => (typeof text === 'string' ? [text] : []))
  const text = [...texts, ...(structuredContent ? [JSON.stringify(structuredContent)] : [])].join('\n\n')
  if (text.length > MAX_TEXT_CHARACTERS) throw new Error('The text is longer than 50,000 characters, the limit.')
  return text.trim()
}

export function messageWish(params: JsonObject): Wish {
  const text = textIn(params)
  if (!text) throw new Error('A message must hold text.')
  return { kind: 'message', text }
}

export function downloadWish({ contents }: JsonObject): Wish {
  const items = objectsIn(contents)
  // Gatehouse fetches nothing for an app: a linked file is left to the browser.
  if (items.length === 1 && items[0]?.type === 'resource_link') return linkWish(items[0].uri)
  if (items.length === 0 || items.length > MAX_FILES) throw new Error(`A download holds 1 to ${MAX_FILES} files.`)
  const files = items.map(({ resource }) => {
    const { uri, text, blob } = isObject(resource) ? resource : {}
    const name = (typeof uri === 'string' && uri.split('/').at(-1)?.slice(-200)) || 'download'
    if (typeof text === 'string') return { name, bytes: new TextEncoder().encode(text) }
    if (typeof blob === 'string') return { name, bytes: Uint8Array.fromBase64(blob) }
    throw new Error('Each file of a download must hold its content.')
  })
  return { kind: 'download', files }
}
