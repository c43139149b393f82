/** Bytes that a chat keeps beside its log: an image, a PDF, a long output. */
export interface StoredFile {
  id: string
  name: string
  mimeType: string
  size: number
}

/** A piece of a tool's result or of an attachment, already made valid for the API. */
export type Part =
  | { type: 'text'; text: string }
  | { type: 'image' | 'pdf'; file: StoredFile }
  /** The model gets `text`, a preview or a description. The whole is in `file`. */
  | { type: 'file'; file: StoredFile; text: string }
  /** What `find_tools` found. */
  | { type: 'tools'; names: string[] }

export interface Draft {
  text: string
  attachments: Part[]
}

export const MAX_ATTACHMENT_BYTES = 32 * 1024 * 1024

export function tooLargeToAttach(name: string): string {
  return `${name} was not attached: it is larger than 32 MB, the limit.`
}

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] }

export function isEmptyDraft(draft: Draft): boolean {
  return draft.text.trim() === '' && draft.attachments.length === 0
}

export function joinDrafts(first: Draft, second: Draft): Draft {
  const text = [first.text, second.text].filter(Boolean).join('\n\n')
  return { text, attachments: [...first.attachments, ...second.attachments] }
}

/** The part in words, for wherever only text will do. */
export function partAsText(part: Part): string {
  switch (part.type) {
    case 'text':
    case 'file':
      return part.text
    case 'image':
    case 'pdf':
      return `[${part.file.name} (${part.file.mimeType}) is shown to the user, but is not included here.]`
    case 'tools':
      return `Found these tools: ${part.names.join(', ')}`
  }
}
