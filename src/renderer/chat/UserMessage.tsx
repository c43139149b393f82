import { ChevronLeft, ChevronRight, Pencil } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { Row } from '../../shared/transcript.ts'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { openChat } from '../commands.ts'
import { useApp } from '../state.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { isComposing } from '../ui/keys.ts'
import { Attachments } from './Attachments.tsx'
import { sendOnEnter } from './send-key.ts'

interface Props {
  chatId: string
  row: Extract<Row, { kind: 'user' }>
}

const NOT_UNDONE = 'Calls that ran on another branch are not undone.'

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus()
  box?.setSelectionRange(box.value.length, box.value.length)
}

function Editor({ chatId, row, onDone }: Props & { onDone: () => void }): ReactNode {
  const [text, setText] = useState(row.text)
  const task = useTask()
  const send = (): void => task.run(() => request('chat.resend', { chatId, eventId: row.eventId, text }))

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent)) return
    // Changed text is given up only by "Cancel".
    if (event.key === 'Escape' && text === row.text) onDone()
    sendOnEnter(event, send)
  }

  return (
    <div className="my-3 flex flex-col gap-2">
      <textarea
        ref={focusAtEnd}
        aria-label="Edited text"
        dir="auto"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        className="input field-sizing-content max-h-80 resize-none text-base"
      />
      <Failure error={task.error} />
      <div className="flex items-center gap-2">
        <p className="flex-1 text-xs text-muted">This starts a new branch and keeps the old one. {NOT_UNDONE}</p>
        <Button onClick={onDone}>Cancel</Button>
        <Button look="primary" onClick={send}>
          Send again
        </Button>
      </div>
    </div>
  )
}

function Versions({ chatId, row }: Props): ReactNode {
  const versions = useApp((state) => state.transcript.versions[row.eventId])
  const isRunning = useApp((state) => state.chat?.running)
  const switcher = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    // A switch of branch replaces this row, and the button that had the focus with it.
    if (useApp.getState().focus?.eventId === row.eventId && document.activeElement === document.body)
      switcher.current?.focus()
  }, [row.eventId])
  if (!versions) return undefined
  const at = versions.indexOf(row.eventId)
  const go = (by: number) => ({
    disabled: isRunning || !versions[at + by],
    onClick: () => openChat({ chatId, eventId: versions[at + by] }),
  })
  return (
    <div ref={switcher} tabIndex={-1} className="flex items-center justify-end text-xs text-muted outline-none">
      <span className="mr-1">{NOT_UNDONE}</span>
      <IconButton icon={ChevronLeft} label="Earlier branch" {...go(-1)} />
      <span className="whitespace-nowrap">
        {at + 1} of {versions.length}
      </span>
      <IconButton icon={ChevronRight} label="Later branch" {...go(1)} />
    </div>
  )
}

export function UserMessage(props: Props): ReactNode {
  const [isEditing, setEditing] = useState(false)
  const { text, attachments } = props.row
  if (isEditing) return <Editor {...props} onDone={() => setEditing(false)} />
  return (
    <div className="pt-3 pb-2">
      <div className="group flex items-end justify-end gap-1">
        <div className="mb-1 flex items-center opacity-0 group-hover:opacity-100 focus-within:opacity-100">
          <CopyButton text={text} label="Copy text" />
          <IconButton icon={Pencil} label="Edit" onClick={() => setEditing(true)} />
        </div>
        <div className="flex max-w-[85%] min-w-0 flex-col gap-2 rounded-lg bg-sunken px-3 py-2">
          <span className="sr-only select-none">You:</span>
          <Attachments parts={attachments} />
          {text && (
            <p dir="auto" className="text-base wrap-anywhere whitespace-pre-wrap">
              {text}
            </p>
          )}
        </div>
      </div>
      <Versions {...props} />
    </div>
  )
}
