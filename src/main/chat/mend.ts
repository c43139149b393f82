import type { Mend } from '../../shared/chat-events.ts'
import { isObject } from '../../shared/json.ts'
import { TAKES_NO_IMAGES } from '../model/failure.ts'
import type { BuiltRequest } from './request.ts'

/** The part of the request that an error's path, such as `messages.3.content.0.image`, leads through. */
function* along(request: unknown, complaint: string): Generator {
  const path = /\b(?:messages|tools)(?:\.\w+)+/.exec(complaint)?.[0].split('.') ?? []
  let node = request
  // Steps that name a block's type are no keys, and are passed over.
  for (const step of path) {
    const next = (node as Record<string, unknown> | undefined)?.[step]
    if (typeof next === 'object' && next) yield (node = next)
  }
}

/** Reads a 400, and says what to leave out so that the chat can go on. */
export function findMend(
  { request, fileOf }: BuiltRequest,
  complaint: string,
): { mend: Mend; note: string } | undefined {
  const named = [...along(request, complaint)]
  const tool = request.tools?.find((candidate) => named.includes(candidate))
  if (tool && 'name' in tool) {
    return {
      mend: { drop: 'tool', name: tool.name },
      note: `The API refused the tool ${tool.name}, so this chat goes on without it.`,
    }
  }

  const blocks = request.messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content))
  if (/signature|thinking/.test(complaint) && blocks.some(({ type }) => type.includes('thinking'))) {
    return { mend: { drop: 'thinking' }, note: 'The API refused earlier thinking, so this chat goes on without it.' }
  }

  const kind = /\b(pdf|document)\b/i.test(complaint) ? 'document' : /\bimages?\b/i.test(complaint) ? 'image' : undefined
  const ofKind = [...fileOf].flatMap(([block, file]) => (isObject(block) && block.type === kind ? [file] : []))
  if (
    kind === 'image' &&
    ofKind.length > 0 &&
    TAKES_NO_IMAGES.test(complaint) &&
    !named.some((node) => fileOf.has(node))
  ) {
    return {
      mend: { drop: 'files', ids: ofKind.map(({ id }) => id) },
      note: 'This model takes no images, so it goes on without them.',
    }
  }
  // Where no block is named, the newest is the likeliest: the others have been accepted before.
  const file = fileOf.get(named.find((node) => fileOf.has(node))) ?? ofKind.at(-1)
  if (!file) return undefined
  const what = file.mimeType === 'application/pdf' ? 'a PDF' : 'an image'
  return {
    mend: { drop: 'files', ids: [file.id] },
    note: `The API refused ${what} (${file.name}), so Claude goes on without it.`,
  }
}
