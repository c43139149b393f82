import type { ReactNode } from 'react'
import { formatBytes } from '../../shared/text.ts'
import { request } from '../bridge.ts'
import { sendBesideDraft } from '../chat/draft.ts'
import { ExactBlock } from '../ui/Exact.tsx'
import { Question } from './Question.tsx'
import type { Wish } from './wishes.ts'

function describe(wish: Wish): { title: string; yes: string; text: string } {
  switch (wish.kind) {
    case 'link':
      return { title: 'The app wants to open a link', yes: 'Open in browser', text: wish.url }
    case 'message':
      return { title: 'The app wants to send this to Claude, as you', yes: 'Send to Claude', text: wish.text }
    case 'download': {
      const text = wish.files.map(({ name, bytes }) => `${name} (${formatBytes(bytes.length)})`).join('\n')
      return { title: 'The app wants to save to your computer', yes: 'Save…', text }
    }
  }
}

export async function grant(wish: Wish, chatId: string): Promise<void> {
  switch (wish.kind) {
    case 'link':
      return request('app.openLink', { url: wish.url })
    case 'message':
      return sendBesideDraft(chatId, wish.text)
    case 'download':
      for (const file of wish.files) await request('apps.save', file)
  }
}

export function WishQuestion({ wish, onAnswer }: { wish: Wish; onAnswer: (isYes: boolean) => void }): ReactNode {
  const { title, yes, text } = describe(wish)
  return (
    <Question title={title} no="Decline" yes={yes} onAnswer={onAnswer}>
      <ExactBlock text={text} />
    </Question>
  )
}
