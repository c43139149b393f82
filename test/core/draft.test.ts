import { expect, test, vi } from 'vitest'

const draftOf = (text) => ({ text, attachments: [] })

/** The window's state with the chat `a` open, over a main process that gives this answer to a send. */
async function typeInChat(text, sent) {
  const stored = {}
  const invoke = async (channel, { chatId, draft }) => {
    if (channel === 'chat.send') return sent
    stored[chatId] = draft.text
    return { value: undefined }
  }
  vi.resetModules()
  vi.stubGlobal('gatehouse', { invoke })
  vi.stubGlobal('addEventListener', () => {})
  const { useApp } = await import('../../src/renderer/state.ts')
  useApp.setState({ chat: { id: 'a' }, draft: draftOf(text) })
  return { ...(await import('../../src/renderer/chat/draft.ts')), useApp, stored }
}

test('a message that could not be sent comes back before what was typed since, and is saved', async () => {
  const { sendDraft, setDraft, stored } = await typeInChat('First', { error: 'The disk is full.' })
  sendDraft()
  setDraft({ text: 'Second' })
  await expect.poll(() => stored).toEqual({ a: 'First\n\nSecond' })
})

test('it goes back to its own chat, if another was opened meanwhile', async () => {
  const { sendDraft, useApp, stored } = await typeInChat('For a', { error: 'The disk is full.' })
  sendDraft()
  useApp.setState({ chat: { id: 'b' }, draft: draftOf('For b') })
  await expect.poll(() => stored).toEqual({ a: 'For a' })
  expect(useApp.getState().draft.text).toBe('For b')
})

test("an app's message leaves the user's draft saved", async () => {
  const { sendBesideDraft, stored } = await typeInChat('Mine', { value: undefined })
  await sendBesideDraft('a', "The app's")
  await expect.poll(() => stored).toEqual({ a: 'Mine' })
})
