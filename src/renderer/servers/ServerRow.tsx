import type { ReactNode } from 'react'
import type { ServerSummary } from '../../shared/servers.ts'
import { count } from '../../shared/text.ts'
import { goTo } from '../state.ts'
import { Badge } from '../ui/Badge.tsx'
import { Switch } from '../ui/Field.tsx'
import { Menu, type MenuItem } from '../ui/Popover.tsx'
import { STATES, targetOf } from './describe.ts'
import { changeServer } from './server-actions.ts'
import { ServerTrouble } from './ServerTrouble.tsx'

interface ServerRowProps {
  server: ServerSummary
  actions: MenuItem[]
  onEdit: () => void
}

export function ServerRow({ server, actions, onEdit }: ServerRowProps): ReactNode {
  const { name, config, state, tools } = server
  return (
    <li data-keeps-focus aria-label={name} className="flex flex-col p-1">
      <div className="flex items-center gap-1 pr-1">
        <a
          href="#server"
          draggable={false}
          onClick={(event) => {
            event.preventDefault()
            goTo({ name: 'servers', server: name })
          }}
          className="flex min-w-0 flex-1 cursor-default items-center gap-3 rounded-md px-2 py-1.5 hover:bg-sunken"
        >
          <span className="min-w-0 flex-1">
            <bdi className="block truncate text-left font-medium">{name}</bdi>
            <span className="block truncate font-mono text-xs text-muted">{targetOf(config)}</span>
          </span>
          {tools && <span className="shrink-0 text-xs text-muted">{count(tools.length, 'tool')}</span>}
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </a>
        <Switch
          label={`Use ${name}`}
          checked={!config.disabled}
          onChange={(on) => changeServer(server, { disabled: on ? undefined : true })}
        />
        <Menu label={`Actions for ${name}`} items={actions} />
      </div>
      <div className="p-2 pt-1 empty:hidden">
        <ServerTrouble server={server} onEdit={onEdit} />
      </div>
    </li>
  )
}
