import { memo, type ReactNode } from 'react'
import type { ChatOptions } from '../../shared/chats.ts'
import { mayRun, type ServerSummary, type ToolOutline } from '../../shared/servers.ts'
import { count } from '../../shared/text.ts'
import { act } from '../actions.ts'
import { useServers } from '../query.ts'
import { useApp } from '../state.ts'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Switch } from '../ui/Field.tsx'
import { formatTokens } from '../ui/format.ts'
import { usePaged } from '../ui/paged.tsx'
import { Popover } from '../ui/Popover.tsx'

type Off = NonNullable<ChatOptions['off']>[string] | undefined

const tokensOf = (tools: ToolOutline[]): string =>
  `${formatTokens(tools.reduce((sum, { tokens }) => sum + tokens, 0))} tokens`

function toolsOn({ tools = [] }: ServerSummary, off: Off): ToolOutline[] {
  if (off === true) return []
  const names = new Set(off)
  return tools.filter(({ name }) => !names.has(name))
}

function ServerSwitches({
  server,
  off,
  onChange,
}: {
  server: ServerSummary
  off: Off
  onChange: (off: Off) => void
}): ReactNode {
  const { name, tools = [] } = server
  const on = toolsOn(server, off)
  const inUse = new Set(on)
  const { shown, showMore } = usePaged(tools)
  const summary = (
    <>
      <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
      <span className="shrink-0 text-xs text-muted">
        {on.length} of {tools.length} · {tokensOf(on)}
      </span>
    </>
  )
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-1 *:last:mt-0.5">
      <Disclosure summary={summary}>
        {shown.map((tool) => (
          <div key={tool.name} className="-my-1 flex items-center gap-2">
            <span className="min-w-0 flex-1 truncate font-mono text-xs">{tool.name}</span>
            <span className="text-xs text-muted">{formatTokens(tool.tokens)}</span>
            <Switch
              label={`Use ${tool.name}`}
              checked={inUse.has(tool)}
              onChange={(use) =>
                onChange(
                  tools.filter((other) => (other === tool ? !use : !inUse.has(other))).map((other) => other.name),
                )
              }
            />
          </div>
        ))}
        {showMore}
      </Disclosure>
      <Switch label={`Use ${name}`} checked={off !== true} onChange={(use) => onChange(use ? undefined : true)} />
    </li>
  )
}

export const ToolPicker = memo(function ToolPicker(): ReactNode {
  const chat = useApp((state) => state.chat)
  const servers = useServers().filter(({ state, tools }) => tools && mayRun(state))
  if (!chat) return undefined
  const off = new Map(Object.entries(chat.options.off ?? {}))
  const on = servers.flatMap((server) => toolsOn(server, off.get(server.name)))

  const change = (server: string, value: Off): void => {
    const others = [...off].filter(([name]) => name !== server)
    act('chat.update', {
      chatId: chat.id,
      options: { ...chat.options, off: Object.fromEntries(value ? [...others, [server, value]] : others) },
    })
  }

  return (
    <Popover
      side="top"
      className="w-88 p-2"
      trigger={(props) => (
        <Button look="quiet" className="h-7! text-xs font-normal" {...props}>
          {count(on.length, 'tool')}
        </Button>
      )}
    >
      <p className="flex justify-between px-1.5 pb-1.5 text-xs text-muted">
        <span>Tools in this chat</span>
        <span>about {tokensOf(on)}</span>
      </p>
      {servers.length === 0 && <p className="p-1.5 text-muted">No server has tools yet.</p>}
      <ul>
        {servers.map((server) => (
          <ServerSwitches
            key={server.name}
            server={server}
            off={off.get(server.name)}
            onChange={(value) => change(server.name, value)}
          />
        ))}
      </ul>
    </Popover>
  )
})
