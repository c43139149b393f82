import { Wrench } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { isToolOn, type ServerFacts, type ServerSummary, toolTokens } from '../../shared/servers.ts'
import { isVisibleTo, type ToolDefinition } from '../../shared/tools.ts'
import { Claims } from '../approval/CallDetails.tsx'
import { AsJson } from '../ui/Arguments.tsx'
import { Badge } from '../ui/Badge.tsx'
import { Banner } from '../ui/Banner.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Empty, Status } from '../ui/Empty.tsx'
import { Exact } from '../ui/Exact.tsx'
import { FilterBox, Switch } from '../ui/Field.tsx'
import { formatTokens, previewOf } from '../ui/format.ts'
import { usePaged } from '../ui/paged.tsx'
import { changeServer } from './server-actions.ts'
import { TryIt } from './TryIt.tsx'

function switchTool(server: ServerSummary, tool: string, on: boolean): void {
  const { disabledTools = [], enabledTools } = server.config
  const others = disabledTools.filter((name) => name !== tool)
  const disabled = on ? others : [...others, tool]
  changeServer(server, {
    disabledTools: disabled.length > 0 ? disabled : undefined,
    enabledTools: on && enabledTools ? [...new Set([...enabledTools, tool])] : enabledTools,
  })
}

function ToolRow({ server, tool }: { server: ServerSummary; tool: ToolDefinition }): ReactNode {
  const { name, description = '', inputSchema, outputSchema } = tool
  const summary = (
    <>
      <span className="max-w-1/2 shrink-0 truncate font-mono text-xs font-medium">
        <Exact text={name} />
      </span>
      <span className="min-w-0 flex-1 truncate text-muted">{previewOf(description)}</span>
      {!isVisibleTo(tool, 'model') && <Badge>app only</Badge>}
      <span className="shrink-0 text-xs text-muted">≈ {formatTokens(toolTokens(tool))} tokens</span>
    </>
  )
  return (
    <li aria-label={name} className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-1 py-0.5 *:last:mt-0.5">
      <Disclosure summary={summary}>
        <p className="wrap-anywhere whitespace-pre-wrap empty:hidden">
          <Exact text={description} />
        </p>
        <Claims tool={tool} />
        <Disclosure summary="Schema" className="-mx-1.5 text-muted">
          <AsJson value={{ inputSchema, outputSchema }} />
        </Disclosure>
        <TryIt server={server.name} tool={tool} />
      </Disclosure>
      <Switch
        label={`Use ${name}`}
        checked={isToolOn(server.config, name)}
        onChange={(on) => switchTool(server, name, on)}
      />
    </li>
  )
}

export function ToolList({ server, facts }: { server: ServerSummary; facts?: ServerFacts }): ReactNode {
  const [query, setQuery] = useState('')
  const listed = (facts?.tools ?? []).filter(({ name, description = '' }) =>
    `${name} ${description}`.toLowerCase().includes(query.toLowerCase()),
  )
  const { shown, showMore } = usePaged(listed)
  if (!facts && server.state === 'starting') return <Status>Waiting for the server to start…</Status>
  if (!facts)
    return (
      <Empty icon={Wrench} title="Its tools are not known">
        They are listed once the server has started.
      </Empty>
    )

  const { tools, setAside } = facts
  return (
    <>
      {setAside.length > 0 && (
        <Banner tone="attention">
          <div tabIndex={0} className="max-h-40 overflow-auto">
            <Exact text={setAside.map(({ name, reason }) => `${name} is set aside. ${reason}`).join('\n')} />
          </div>
        </Banner>
      )}
      {tools.length === 0 && <Empty icon={Wrench} title="It offers no tools" />}
      {tools.length > 10 && <FilterBox label="Filter tools" value={query} onChange={setQuery} />}
      <ul aria-label="Tools" className="-ml-1.5">
        {shown.map((tool) => (
          <ToolRow key={tool.name} server={server} tool={tool} />
        ))}
      </ul>
      {query && listed.length === 0 && <Status>No tool matches.</Status>}
      {showMore}
    </>
  )
}
