import { ArrowUp, Paperclip, Square, Undo2 } from 'lucide-react'
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useRef } from 'react'
import { isEmptyDraft } from '../../shared/content.ts'
import { act } from '../actions.ts'
import { type AppState, useApp } from '../state.ts'
import { IconButton } from '../ui/Button.tsx'
import { isComposing } from '../ui/keys.ts'
import { Attachments } from './Attachments.tsx'
import { attachFiles, sendDraft, setDraft } from './draft.ts'
import { sendOnEnter } from './send-key.ts'
import { useSuggestions } from './suggestions.tsx'
import { ToolPicker } from './ToolPicker.tsx'

/** For screen readers, which would be flooded if the conversation itself were live. */
function announcement({ chat, pending, transcript }: AppState): string {
  const waiting = pending.find(({ chatId }) => chatId === chat?.id)
  if (waiting) return `${waiting.server} is waiting for your answer.`
  if (chat?.running) return 'Claude is working.'
  return transcript.rows.at(-1)?.kind === 'footer' ? 'Claude has replied.' : ''
}

function Queued({ chatId }: { chatId: string }): ReactNode {
  const queued = useApp((state) => state.chat?.queued)
  return (
    queued && (
      <div className="flex items-center gap-2 border-b py-1 pr-1.5 pl-3 text-muted">
        <span className="shrink-0 text-xs font-medium">Queued</span>
        <bdi className="min-w-0 flex-1 truncate">{queued.text || 'Attachments'}</bdi>
        <IconButton icon={Undo2} label="Take it back" onClick={() => act('chat.unqueue', { chatId })} />
      </div>
    )
  )
}

export function Composer({ chatId }: { chatId: string }): ReactNode {
  const draft = useApp((state) => state.draft)
  const isRunning = useApp((state) => state.chat?.running)
  const isFinding = useApp((state) => state.isFinding)
  const status = useApp(announcement)
  const picker = useRef<HTMLInputElement>(null)
  const suggestions = useSuggestions(chatId, draft.text)

  function onKeyDown(event: KeyboardEvent): void {
    if (!isComposing(event.nativeEvent) && !suggestions.onKeyDown(event)) sendOnEnter(event, sendDraft)
  }

  function onPaste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData
    // Office programs put a picture of the text beside the text.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return
    event.preventDefault()
    void attachFiles([...files])
  }

  return (
    <div className="relative shrink-0 rounded-lg border border-line-strong bg-raised has-[#message:focus]:border-accent">
      {suggestions.view}
      <Queued chatId={chatId} />
      <div className="max-h-32 overflow-auto px-2 pt-2 empty:hidden">
        <Attachments
          parts={draft.attachments}
          onRemove={(part) => setDraft({ attachments: draft.attachments.filter((other) => other !== part) })}
        />
      </div>
      <div className="flex items-end gap-0.5 p-1.5">
        <IconButton icon={Paperclip} label="Attach files" onClick={() => picker.current?.click()} />
        <textarea
          id="message"
          autoFocus={!isFinding}
          aria-label="Message"
          dir="auto"
          rows={1}
          placeholder={isRunning ? 'Queue a message' : 'Message, / for prompts, @ for resources'}
          value={draft.text}
          onChange={(event) => setDraft({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          {...suggestions.inputProps}
          className="field-sizing-content max-h-[30vh] min-w-0 flex-1 resize-none px-1 py-0.75 text-base outline-none placeholder:truncate"
        />
        <ToolPicker />
        {isRunning ? (
          <IconButton
            key="stop"
            icon={Square}
            label="Stop"
            look="plain"
            onClick={() => act('chat.stop', { chatId })}
            className="*:size-2.5 *:fill-current"
          />
        ) : (
          <IconButton
            key="send"
            icon={ArrowUp}
            label="Send"
            look="primary"
            disabled={isEmptyDraft(draft)}
            onClick={sendDraft}
          />
        )}
      </div>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          void attachFiles([...(target.files ?? [])])
          target.value = ''
        }}
      />
      <p role="status" className="sr-only">
        {status}
      </p>
    </div>
  )
}
