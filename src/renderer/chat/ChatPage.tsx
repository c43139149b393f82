import { lazy, type ReactNode, useDeferredValue } from 'react'
import { Dock } from '../approval/Dock.tsx'
import { useSettings } from '../query.ts'
import { FirstRun } from '../settings/FirstRun.tsx'
import { goTo, useApp } from '../state.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { ChatHeader } from './ChatHeader.tsx'
import { Composer } from './Composer.tsx'
import { FindBar } from './FindBar.tsx'

const Conversation = lazy(async () => ({ default: (await import('./Conversation.tsx')).Conversation }))

export function ChatPage(): ReactNode {
  const chatId = useApp((state) => state.chat?.id)
  const isBlank = useApp((state) => state.transcript.rows.length === 0)
  const isFinding = useApp((state) => state.isFinding)
  const settings = useSettings()
  // At launch the message box comes first, since loading and drawing the first Markdown takes a few frames.
  const isLaunched = useDeferredValue(Boolean(chatId && settings))
  if (!chatId || !settings) return undefined
  if (!settings.ready && isBlank) return <FirstRun settings={settings} />

  return (
    <>
      <ChatHeader settings={settings} />
      {isFinding && <FindBar />}
      {isLaunched ? <Conversation key={chatId} chatId={chatId} /> : <div className="flex-1" />}
      <div className="column flex min-h-0 flex-col gap-2 pb-4">
        {!settings.ready && (
          <Banner tone="attention" actions={<Button onClick={() => goTo({ name: 'settings' })}>Add a key</Button>}>
            There is no API key for {settings.baseUrl}.
          </Banner>
        )}
        <Dock belongsHere={(pending) => pending.chatId === chatId} />
        <Composer key={chatId} chatId={chatId} />
      </div>
    </>
  )
}
