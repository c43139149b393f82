import { type LucideIcon, Plug, Search, Settings, ShieldCheck, SquarePen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Command, COMMANDS } from '../../shared/commands.ts'
import { runCommand } from '../commands.ts'
import { useQuery } from '../query.ts'
import { useApp } from '../state.ts'
import { Dot } from '../ui/Badge.tsx'
import { formatKeys } from '../ui/keys.ts'
import { Logo } from '../ui/Logo.tsx'
import { ChatList } from './ChatList.tsx'
import { SearchResults } from './SearchResults.tsx'

function Entry({
  command,
  icon: Icon,
  children,
}: {
  command: Command
  icon: LucideIcon
  children?: ReactNode
}): ReactNode {
  const isCurrent = useApp((state) => state.page.name === command)
  const { label, keys } = COMMANDS[command]
  return (
    <button
      type="button"
      aria-label={label}
      aria-current={isCurrent && 'page'}
      title={keys && formatKeys(keys)}
      onClick={() => runCommand(command)}
      className="flex h-7.5 shrink-0 items-center gap-2 rounded-md px-2 hover:bg-hover aria-[current=page]:bg-hover"
    >
      <Icon size={14} aria-hidden className="text-muted" />
      <span className="flex-1 text-left">{label}</span>
      {children}
    </button>
  )
}

function ServerStatus(): ReactNode {
  const { servers = [], problem } = useQuery('servers.list', undefined, 'servers').value ?? {}
  const states = servers.map(({ state }) => state).filter((state) => state !== 'off')
  const needsUser = states.includes('held') || states.includes('signed-out') || states.includes('restarting')
  const tone = problem || states.includes('failed') ? 'failed' : needsUser && 'attention'
  return (
    <span aria-hidden className="flex items-center gap-1.5 text-xs text-muted">
      {states.length > 0 && states.length}
      {tone && <Dot tone={tone} />}
    </span>
  )
}

export function Sidebar(): ReactNode {
  const [query, setQuery] = useState('')
  return (
    <nav aria-label="Gatehouse" className="flex w-48 shrink-0 flex-col border-r bg-sidebar lg:w-60">
      <div className="flex h-11 shrink-0 items-center gap-2 px-4 font-semibold">
        <Logo size={15} />
        Gatehouse
      </div>
      <div className="flex flex-col gap-px px-2">
        <Entry command="new-chat" icon={SquarePen} />
        <div className="relative flex items-center">
          <Search size={14} aria-hidden className="pointer-events-none absolute left-2 text-muted" />
          <input
            id="chat-search"
            type="search"
            aria-label="Search chats"
            placeholder="Search…"
            maxLength={500}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
            className="h-7.5 w-full rounded-md pr-1 pl-7.5 hover:bg-hover focus:bg-surface"
          />
        </div>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        {query.trim() ? <SearchResults query={query} /> : <ChatList />}
      </div>
      <div className="flex flex-col gap-px border-t p-2">
        <Entry command="servers" icon={Plug}>
          <ServerStatus />
        </Entry>
        <Entry command="approvals" icon={ShieldCheck} />
        <Entry command="settings" icon={Settings} />
      </div>
    </nav>
  )
}
