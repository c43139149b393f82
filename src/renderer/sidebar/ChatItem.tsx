import { FileJson, FileText, Pencil, Pin, PinOff, Trash2 } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import type { ChatSummary } from '../../shared/chats.ts'
import { shorten } from '../../shared/text.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { openChat } from '../commands.ts'
import { useApp } from '../state.ts'
import { Dot } from '../ui/Badge.tsx'
import { isComposing } from '../ui/keys.ts'
import { Menu, type MenuItem } from '../ui/Popover.tsx'
import { showProblem, showToast } from '../ui/toast-store.ts'

function TitleBox({ id, title, onDone }: { id: string; title: string; onDone: () => void }): ReactNode {
  return (
    <input
      autoFocus
      aria-label="Title"
      dir="auto"
      maxLength={200}
      defaultValue={title}
      onFocus={(event) => event.target.select()}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        if (isComposing(nativeEvent)) return
        if (key === 'Escape') currentTarget.value = title
        if (key !== 'Escape' && key !== 'Enter') return
        // Or this Enter would go on to open the chat, whose link gets the focus.
        nativeEvent.preventDefault()
        currentTarget.blur()
      }}
      onBlur={({ target: { value } }) => {
        if (value.trim() && value !== title) act('chat.update', { chatId: id, title: value })
        onDone()
      }}
      className="input"
    />
  )
}

export const ChatItem = memo(function ChatItem({ id: chatId, title, pinned, running }: ChatSummary): ReactNode {
  const isOpen = useApp((state) => state.page.name === 'chat' && state.chat?.id === chatId)
  const isWaiting = useApp((state) => state.pending.some((pending) => pending.chatId === chatId))
  const [isRenaming, setRenaming] = useState(false)

  const remove = (): void =>
    void request('chat.delete', { chatId }).then(
      () => showToast(`Deleted "${shorten(title, 40)}".`, () => act('chat.restore', { chatId })),
      showProblem,
    )
  const items: MenuItem[] = [
    { label: 'Rename', icon: Pencil, run: () => setRenaming(true) },
    {
      label: pinned ? 'Unpin' : 'Pin',
      icon: pinned ? PinOff : Pin,
      run: () => act('chat.update', { chatId, pinned: !pinned }),
    },
    { label: 'Export as Markdown', icon: FileText, run: () => act('chat.export', { chatId, format: 'md' }) },
    { label: 'Export as JSON', icon: FileJson, run: () => act('chat.export', { chatId, format: 'json' }) },
    { label: 'Delete', icon: Trash2, run: remove },
  ]

  if (isRenaming) {
    return (
      <li data-keeps-focus>
        <TitleBox id={chatId} title={title} onDone={() => setRenaming(false)} />
      </li>
    )
  }
  return (
    <li
      data-keeps-focus
      onContextMenu={(event) => event.preventDefault()}
      // On release, since the browser closes a popover when a press outside it ends.
      onAuxClick={(event) => event.button === 2 && event.currentTarget.querySelector('button')?.click()}
      className={`group flex h-7.5 items-center rounded-md hover:bg-hover ${isOpen ? 'bg-hover' : ''}`}
    >
      <a
        href={`#${chatId}`}
        draggable={false}
        aria-current={isOpen && 'page'}
        onClick={(event) => {
          event.preventDefault()
          openChat({ chatId })
        }}
        className="flex h-full min-w-0 flex-1 cursor-default items-center gap-2 rounded-md px-2"
      >
        <bdi title={title} className="truncate">
          {title}
        </bdi>
        <span className="ml-auto flex">
          {isWaiting ? (
            <Dot tone="attention" label="Waiting for you" />
          ) : (
            running && <Dot tone="accent" label="Working" />
          )}
        </span>
      </a>
      <div className="w-0 overflow-hidden group-focus-within:w-7 group-hover:w-7">
        <Menu label="Chat actions" items={items} className="flex!" />
      </div>
    </li>
  )
})
