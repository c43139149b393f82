import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChatDetail, ChatOptions } from '../../shared/chats.ts'
import type { SettingsView } from '../../shared/settings.ts'
import { act } from '../actions.ts'
import { ModelFields } from '../settings/ModelFields.tsx'
import { useApp } from '../state.ts'
import { Button } from '../ui/Button.tsx'
import { formatCost, formatTokens, formatUsage, modelLabel } from '../ui/format.ts'
import { PageHeader } from '../ui/Page.tsx'
import { Popover } from '../ui/Popover.tsx'

function ContextMeter({ used, limit }: NonNullable<ChatDetail['context']>): ReactNode {
  const text = `${formatTokens(used)} of ${formatTokens(limit)} tokens`
  return (
    <div
      role="meter"
      aria-label="Context in use"
      aria-valuenow={used}
      aria-valuemax={limit}
      aria-valuetext={text}
      title={`Context: ${text}`}
      className="flex items-center gap-1.5 text-xs text-muted"
    >
      <span className="h-1 w-10 overflow-hidden rounded-sm bg-line">
        <span className="block h-full min-w-0.5 bg-accent" style={{ width: `${(used / limit) * 100}%` }} />
      </span>
      {formatTokens(used)}
    </div>
  )
}

export function ChatHeader({ settings }: { settings: SettingsView }): ReactNode {
  const chat = useApp((state) => state.chat)
  if (!chat) return undefined
  const { id: chatId, options, usage, context } = chat
  const change = (changed: ChatOptions): void => act('chat.update', { chatId, options: { ...options, ...changed } })

  return (
    <PageHeader title={chat.title || 'New chat'}>
      {context && (
        <>
          <ContextMeter {...context} />
          <span
            title={`This chat, estimated: ${formatUsage(usage)}`}
            className="ml-2 text-xs whitespace-nowrap text-muted"
          >
            {formatCost(usage)}
          </span>
        </>
      )}
      <Popover
        className="w-80 p-3"
        trigger={(props) => (
          <Button look="quiet" title="Model, effort and instructions for this chat" {...props}>
            <span className="max-w-40 truncate">{modelLabel(options.model ?? settings.model)}</span>
            <ChevronDown size={12} aria-hidden />
          </Button>
        )}
      >
        <div className="flex flex-col gap-3">
          <ModelFields chosen={options} inherited={{ ...settings.saved, model: settings.model }} onChange={change} />
          <p className="border-t pt-2 text-xs text-muted">
            For this chat, from its next message on.
            {context && <span className="block">So far: {formatUsage(usage)}</span>}
          </p>
        </div>
      </Popover>
    </PageHeader>
  )
}
