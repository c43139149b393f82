import { describeDecision } from '../../shared/calls.ts'
import type { LoggedEvent } from '../../shared/chat-events.ts'
import { type Part, partAsText } from '../../shared/content.ts'
import { mapStrings } from '../../shared/json.ts'
import { foldEvents, type Row } from '../../shared/transcript.ts'
import type { Storage } from '../storage/storage.ts'

/** With a fence longer than any inside, so that the text cannot leave it. */
function fenced(text: string, language = ''): string {
  const longest = [...text.matchAll(/`{3,}/g)].reduce((length, [run]) => Math.max(length, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

const plain = (text: string): string => text.replaceAll(/[\\`*_[\]<>#|]/g, '\\$&').replaceAll(/\s+/g, ' ')

function toMarkdown(row: Row, wholeText: (part: Part) => string): string[] {
  switch (row.kind) {
    case 'user':
      return ['## You', row.text, ...row.attachments.map((part) => fenced(wholeText(part))), '## Claude']
    case 'text':
      return [row.text]
    case 'call': {
      const status = [
        row.decision && describeDecision(row.decision),
        row.result?.outcome,
        row.withheld && 'result withheld',
      ]
      return [
        `**${plain([row.server, row.tool].filter(Boolean).join(' · '))}** (${status.filter(Boolean).join(', ')})`,
        fenced(JSON.stringify(row.edited ?? row.args, null, 2), 'json'),
        ...(row.result?.parts.map((part) => fenced(wholeText(part))) ?? []),
      ]
    }
    case 'notice':
      return [`*${plain(row.text)}*`]
    case 'thinking':
    case 'summary':
    case 'footer':
      return []
  }
}

/** Markdown holds the branch in view. JSON holds every event of every branch, with its files. */
export function exportChat(
  storage: Storage,
  id: string,
  format: 'md' | 'json',
  mask: (text: string) => string,
): string {
  const { title, head } = storage.chats.get(id)
  if (format === 'md') {
    const wholeText = (part: Part): string => {
      if (part.type === 'file' && part.file.mimeType === 'text/plain')
        return storage.files.read(part.file.id).toString()
      return 'file' in part ? `${part.file.name} (${part.file.mimeType})` : partAsText(part)
    }
    const rows = foldEvents([], storage.events.branch(head))
    return mask(
      `${[`# ${plain(title)}`, ...rows.flatMap((row) => toMarkdown(row, wholeText))].filter(Boolean).join('\n\n')}\n`,
    )
  }
  const events = storage.events.all(id)
  const partsIn = (event: LoggedEvent): Part[] =>
    'parts' in event ? event.parts : 'attachments' in event ? event.attachments : []
  const ids = events.flatMap(partsIn).flatMap((part) => ('file' in part ? [part.file.id] : []))
  const files = Object.fromEntries(ids.map((file) => [file, storage.files.read(file).toString('base64')]))
  return JSON.stringify({ ...mapStrings({ title, head, events }, mask), files }, null, 2)
}
