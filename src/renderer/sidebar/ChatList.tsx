import { type ReactNode, useState } from 'react'
import type { ChatSummary } from '../../shared/chats.ts'
import { useQuery } from '../query.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { ChatItem } from './ChatItem.tsx'

const FIRST_CHATS = 25
const MORE_CHATS = 200
const DAY_MS = 86_400_000

function groupOf({ pinned, updatedAt }: ChatSummary): string {
  if (pinned) return 'Pinned'
  const daysAgo = Math.ceil((new Date().setHours(0, 0, 0, 0) - updatedAt) / DAY_MS)
  if (daysAgo <= 1) return daysAgo === 1 ? 'Yesterday' : 'Today'
  return daysAgo <= 7 ? 'Last 7 days' : 'Earlier'
}

export function ChatList(): ReactNode {
  const [limit, setLimit] = useState(FIRST_CHATS)
  const { value: chats, error } = useQuery('chats.list', { limit: limit + 1 }, 'chats')
  if (!chats) return <Failure error={error} />
  if (chats.length === 0) return <p className="px-2 pt-4 text-xs text-muted">Your chats will be listed here.</p>
  return (
    <>
      {[...Map.groupBy(chats.slice(0, limit), groupOf)].map(([group, members]) => (
        <div key={group}>
          <p className="px-2 pt-4 pb-1 text-xs font-medium text-muted">{group}</p>
          <ul aria-label={group} className="flex flex-col gap-px">
            {members.map((chat) => (
              <ChatItem key={chat.id} {...chat} />
            ))}
          </ul>
        </div>
      ))}
      {chats.length > limit && (
        <Button look="quiet" className="mt-1 w-full" onClick={() => setLimit(limit + MORE_CHATS)}>
          Show more
        </Button>
      )}
    </>
  )
}
