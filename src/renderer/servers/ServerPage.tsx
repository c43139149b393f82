import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ServerSummary } from '../../shared/servers.ts'
import { act } from '../actions.ts'
import { Dock } from '../approval/Dock.tsx'
import { useQuery } from '../query.ts'
import { goTo } from '../state.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { ExactBlock } from '../ui/Exact.tsx'
import { Checkbox } from '../ui/Field.tsx'
import { PageBody, PageHeader, Tabs } from '../ui/Page.tsx'
import { Menu, type MenuItem } from '../ui/Popover.tsx'
import { ConfigView } from './ConfigView.tsx'
import { STATES } from './describe.ts'
import { JournalView } from './JournalView.tsx'
import { OfferList } from './OfferList.tsx'
import { changeServer } from './server-actions.ts'
import { ServerTrouble } from './ServerTrouble.tsx'
import { ToolList } from './ToolList.tsx'

type Tab = 'Tools' | 'Resources' | 'Prompts' | 'Log' | 'Trace'
const SHOWN_ACTIONS = 2

export function ServerPage({ server, actions }: { server: ServerSummary; actions: MenuItem[] }): ReactNode {
  const { name, config, state, offers, signedIn } = server
  const facts = useQuery('server.facts', { server: name }, 'servers').value
  const [tab, setTab] = useState<Tab>('Tools')
  const tabs: Tab[] = [
    'Tools',
    ...(offers.resources ? (['Resources'] as const) : []),
    ...(offers.prompts ? (['Prompts'] as const) : []),
    'Log',
    'Trace',
  ]

  return (
    <>
      <PageHeader
        title={name}
        before={
          <IconButton icon={ArrowLeft} label="Back" className="-ml-2" onClick={() => goTo({ name: 'servers' })} />
        }
      >
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        {signedIn && <Button onClick={() => act('server.signOut', { server: name })}>Sign out</Button>}
        {actions.slice(0, SHOWN_ACTIONS).map(({ label, icon, run }) => (
          <Button key={label} icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
        {actions.length > SHOWN_ACTIONS && <Menu label="More" items={actions.slice(SHOWN_ACTIONS)} />}
      </PageHeader>
      <PageBody>
        <ServerTrouble server={server} />
        {state !== 'held' && (
          <div className="flex flex-col gap-3 rounded-lg border p-3">
            <ConfigView config={config} />
            {facts && (
              <p className="truncate text-xs text-muted">
                {[facts.title, `protocol ${facts.protocol}`].filter(Boolean).join(' · ')}
              </p>
            )}
            <div className="grid gap-3 border-t pt-3 sm:grid-cols-2">
              <Checkbox
                label="Start with the app"
                hint="Otherwise it starts on first use."
                checked={config.startWithApp ?? false}
                onChange={(on) => changeServer(server, { startWithApp: on || undefined })}
              />
              <Checkbox
                label="Review results"
                hint="See each result before Claude does."
                checked={config.reviewResults ?? false}
                onChange={(on) => changeServer(server, { reviewResults: on || undefined })}
              />
            </div>
          </div>
        )}
        <Tabs label="About this server" names={tabs} selected={tab} onSelect={setTab}>
          {tab === 'Tools' && facts?.instructions && (
            <Disclosure summary="Its instructions to Claude" className="-mx-1.5 text-muted">
              <ExactBlock text={facts.instructions} />
            </Disclosure>
          )}
          {tab === 'Tools' && <ToolList server={server} facts={facts} />}
          {(tab === 'Resources' || tab === 'Prompts') && <OfferList server={name} kind={tab} />}
          {(tab === 'Log' || tab === 'Trace') && (
            <JournalView key={tab} server={name} which={tab === 'Log' ? 'log' : 'trace'} />
          )}
        </Tabs>
      </PageBody>
      <div className="column flex min-h-0 flex-col pb-4 empty:hidden">
        <Dock belongsHere={(pending) => !pending.chatId && pending.server === name} />
      </div>
    </>
  )
}
