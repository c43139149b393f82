import { type ReactNode } from 'react'
import { Dock } from '../approval/Dock.tsx'
import { useSettings } from '../query.ts'
import { FirstRun } from '../settings/FirstRun.tsx'
import { goTo, useApp } from '../state.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { ChatHeader } from './ChatHeader.tsx'
import { Composer } from './Composer.tsx'
import { Conversation } from './Conversation.tsx'
import { FindBar } from './FindBar.tsx'

export function ChatPage(): ReactNode {
  const chatId = useApp((state) => state.chat?.id)
  const isBlank = useApp((state) => state.transcript.rows.length === 0)
  const isFinding = useApp((state) => state.isFinding)
  const settings = useSettings()
  if (!chatId || !settings) return undefined
  if (!settings.ready && isBlank) return <FirstRun settings={settings} />

  return (
    <>
      <ChatHeader settings={settings} />
      {isFinding && <FindBar />}
      <Conversation key={chatId} chatId={chatId} />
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
