import { type BrowserWindow, Notification } from 'electron'
import type { Pending } from '../../shared/pending.ts'
import { shorten } from '../../shared/text.ts'
import type { Publish } from '../../shared/updates.ts'
import { raise } from './window.ts'

const TITLES: Record<Pending['kind'], string> = {
  approval: 'A call waits for your approval',
  review: 'A result waits for your review',
  elicitation: 'A server has a question',
  'sign-in': 'A server needs you to sign in',
}

/** Tells the user of what waits for them, while the window is not in front. One notification serves a chat. */
export function notifyOfPending(window: BrowserWindow, openChat: (chatId: string) => void): Publish {
  const shown = new Map<string, { chatId?: string; notification: Notification }>()

  return (update) => {
    if (update.type === 'answered') {
      shown.get(update.id)?.notification.close()
      shown.delete(update.id)
    }
    if (update.type !== 'pending' || window.isDestroyed() || window.isFocused()) return
    const { id, kind, chatId, server } = update.pending
    if ([...shown.values()].some((other) => other.chatId === chatId) || !Notification.isSupported()) return
    // Only the name that the user gave the server: a notification may show on a locked screen, and may take markup.
    const notification = new Notification({ title: TITLES[kind], body: shorten(server, 80).replaceAll(/[<>&]/g, ' ') })
    notification.on('click', () => {
      raise(window)
      if (chatId) openChat(chatId)
    })
    notification.show()
    shown.set(id, { chatId, notification })
  }
}
