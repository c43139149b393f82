// The message box's content: kept in the window's state, and saved shortly after each change.
import {
  type Draft,
  EMPTY_DRAFT,
  isEmptyDraft,
  joinDrafts,
  MAX_ATTACHMENT_BYTES,
  tooLargeToAttach,
} from '../../shared/content.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { useApp } from '../state.ts'
import { showProblem } from '../ui/toast-store.ts'

const SAVE_AFTER_MS = 300
let saving: ReturnType<typeof setTimeout> | undefined

export function saveDraftNow(): void {
  const { chat, draft } = useApp.getState()
  if (saving === undefined || !chat) return
  clearTimeout(saving)
  saving = undefined
  act('chat.saveDraft', { chatId: chat.id, draft })
}
addEventListener('beforeunload', saveDraftNow)

export function setDraft(change: Partial<Draft>): void {
  useApp.setState(({ draft }) => ({ draft: { ...draft, ...change } }))
  saving ??= setTimeout(saveDraftNow, SAVE_AFTER_MS)
}

/** For what arrives after a wait, in which the user may have opened another chat. */
export function addToDraft(chatId: string, addition: Draft): void {
  const { chat, draft } = useApp.getState()
  if (chat?.id === chatId) setDraft(joinDrafts(draft, addition))
  else showProblem('That was meant for another chat, and was not added to this one.')
}

export async function attachFiles(files: File[]): Promise<void> {
  const chatId = useApp.getState().chat?.id
  if (!chatId) return
  for (const file of files) {
    try {
      if (file.size > MAX_ATTACHMENT_BYTES) throw new Error(tooLargeToAttach(file.name))
      const bytes = await file
        .bytes()
        .catch(() => Promise.reject(new Error(`${file.name} was not attached: it is a folder, or cannot be read.`)))
      addToDraft(chatId, { text: '', attachments: [await request('chat.attach', { chatId, name: file.name, bytes })] })
    } catch (error) {
      showProblem(error)
    }
  }
}

/** Sends words that are not those of the message box. Every send empties the stored draft, so it is saved again. */
export async function sendBesideDraft(chatId: string, text: string): Promise<void> {
  await request('chat.send', { chatId, draft: { text, attachments: [] } })
  setDraft({})
}

export function sendDraft(): void {
  const { chat, draft } = useApp.getState()
  if (!chat || isEmptyDraft(draft)) return
  clearTimeout(saving)
  saving = undefined
  useApp.setState({ draft: EMPTY_DRAFT, markedWords: '' })
  request('chat.send', { chatId: chat.id, draft }).catch((error: unknown) => {
    const now = useApp.getState()
    if (now.chat?.id === chat.id) setDraft(joinDrafts(draft, now.draft))
    else act('chat.saveDraft', { chatId: chat.id, draft })
    showProblem(error)
  })
}
