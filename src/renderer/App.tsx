import { TriangleAlert } from 'lucide-react'
import { createElement, type ReactNode } from 'react'
import { APPROVAL_KEYS, type Command, COMMANDS } from '../shared/commands.ts'
import { ApprovalsPage } from './approval/ApprovalsPage.tsx'
import { ChatPage } from './chat/ChatPage.tsx'
import { openWaitingChat, runCommand } from './commands.ts'
import { useFileDrop } from './drop.ts'
import { Palette } from './palette/Palette.tsx'
import { Shortcuts } from './palette/Shortcuts.tsx'
import { ServersPage } from './servers/ServersPage.tsx'
import { SecretStorageDialog } from './settings/SecretStorageDialog.tsx'
import { SettingsPage } from './settings/SettingsPage.tsx'
import { Sidebar } from './sidebar/Sidebar.tsx'
import { type Page, useApp } from './state.ts'
import { Boundary } from './ui/Boundary.tsx'
import { Empty } from './ui/Empty.tsx'
import { useKeys } from './ui/keys.ts'
import { Toasts } from './ui/Toasts.tsx'

const OVERLAYS = {
  palette: Palette,
  shortcuts: Shortcuts,
  'secret-storage': SecretStorageDialog,
}

const SHORTCUTS = Object.fromEntries(
  Object.entries(COMMANDS).flatMap(([command, { keys }]) =>
    keys ? [[keys, () => runCommand(command as Command)]] : [],
  ),
)

function pageView(page: Page): ReactNode {
  switch (page.name) {
    case 'chat':
      return <ChatPage />
    case 'servers':
      return <ServersPage server={page.server} />
    case 'approvals':
      return <ApprovalsPage />
    case 'settings':
      return <SettingsPage />
  }
}

export function App(): ReactNode {
  const page = useApp((state) => state.page)
  const failure = useApp((state) => state.failure)
  const overlay = useApp((state) => state.overlay)

  useKeys({ ...SHORTCUTS, [APPROVAL_KEYS.focus.keys]: openWaitingChat })
  useFileDrop()

  if (failure) {
    return (
      <main className="grid h-screen place-items-center">
        <h1 className="sr-only">Gatehouse</h1>
        <Empty icon={TriangleAlert} title="Gatehouse could not start">
          <p role="alert">{failure}</p>
        </Empty>
      </main>
    )
  }
  return (
    <div className="flex h-screen">
      <Sidebar />
      <main className="relative flex min-w-0 flex-1 flex-col">
        <Boundary key={page.name}>{pageView(page)}</Boundary>
        <Toasts />
      </main>

      {overlay && createElement(OVERLAYS[overlay], { onClose: () => useApp.setState({ overlay: undefined }) })}
    </div>
  )
}
