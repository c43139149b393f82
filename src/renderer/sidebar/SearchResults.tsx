import type { ReactNode } from 'react'
import { openChat } from '../commands.ts'
import { useQuery } from '../query.ts'
import { Failure } from '../ui/Banner.tsx'

function marked(text: string, query: string): ReactNode {
  const words = query
    .trim()
    .split(/\s+/)
    .map((word) => RegExp.escape(word))
  return text.split(new RegExp(`(${words.join('|')})`, 'iu')).map((piece, index) =>
    index % 2 ? (
      <mark key={index} className="bg-transparent font-semibold text-ink">
        {piece}
      </mark>
    ) : (
      piece
    ),
  )
}

export function SearchResults({ query }: { query: string }): ReactNode {
  const { value: hits, error } = useQuery('chats.search', { query }, 'chats')
  if (!hits) return <Failure error={error} />
  if (hits.length === 0)
    return (
      <p role="status" className="px-2 pt-4 text-xs text-muted">
        No chat holds these words.
      </p>
    )
  return (
    <ul aria-label="Search results" className="flex flex-col gap-px pt-2">
      {hits.map(({ chatId, title, eventId, snippet }) => (
        <li key={eventId ?? chatId}>
          <a
            href={`#${chatId}`}
            draggable={false}
            onClick={(event) => {
              event.preventDefault()
              openChat({ chatId, eventId }, query.trim().split(/\s+/)[0])
            }}
            className="block cursor-default rounded-md px-2 py-1.5 hover:bg-hover"
          >
            <span dir="auto" className="block truncate">
              {title}
            </span>
            <span dir="auto" className="line-clamp-2 text-xs wrap-anywhere text-muted">
              {marked(snippet, query)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  )
}
