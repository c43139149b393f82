import type { Command } from '../shared/commands.ts'
import type { Input } from '../shared/contract.ts'
import { act } from './actions.ts'
import { request } from './bridge.ts'
import { focusMessageBox } from './focus.ts'
import { goTo, useApp } from './state.ts'
import { showProblem, showToast } from './ui/toast-store.ts'

/** The page changes once the chat is there, so that the last one does not flash by. */
export function openChat(place: Input<'chat.open'>, markedWords = ''): void {
  request('chat.open', place).then(() => useApp.setState({ page: { name: 'chat' }, markedWords }), showProblem)
}

/** For a call that waits in another chat, or while another page is open. */
export function openWaitingChat(): void {
  const { pending, chat, page } = useApp.getState()
  const waiting = pending.flatMap(({ chatId }) => chatId ?? [])
  const chatId = waiting.find((id) => id === chat?.id) ?? waiting[0]
  if (page.name === 'servers' && pending.some((call) => !call.chatId)) return
  if (chatId && (chatId !== chat?.id || page.name !== 'chat')) openChat({ chatId })
}

function focusOn(id: string): void {
  const field = document.getElementById(id) as HTMLInputElement | null
  field?.focus()
  field?.select()
}

async function copyDiagnostics(): Promise<void> {
  await navigator.clipboard.writeText(await request('app.diagnostics'))
  showToast('Diagnostics copied. They hold no secret and no chat text.')
}

export function runCommand(command: Command): void {
  const { chat } = useApp.getState()
  switch (command) {
    case 'new-chat':
      return void request('chat.new').then(() => {
        useApp.setState({ page: { name: 'chat' }, markedWords: '' })
        focusMessageBox()
      }, showProblem)
    case 'palette':
    case 'shortcuts':
      return useApp.setState({ overlay: command })
    case 'search':
      return focusOn('chat-search')
    case 'find':
      useApp.setState({ page: { name: 'chat' }, isFinding: true })
      return focusOn('find-in-chat')
    case 'stop':
      return chat && act('chat.stop', { chatId: chat.id })
    case 'servers':
    case 'approvals':
    case 'settings':
      return goTo({ name: command })
    case 'diagnostics':
      return void copyDiagnostics().catch(showProblem)
  }
}
