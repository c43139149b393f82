import { foldEvents } from '../../shared/transcript.ts'
import { request } from '../bridge.ts'
import { useApp } from '../state.ts'

/** Puts the turns before those that are loaded on the page: a few of them, or all. */
export async function loadEarlier(all: boolean): Promise<void> {
  const { chat, transcript } = useApp.getState()
  const before = transcript.firstEvent
  if (!chat || !transcript.hasEarlier || before === null) return
  const { events, hasEarlier, versions } = await request('chat.earlier', { chatId: chat.id, before, all })
  const now = useApp.getState().transcript
  // Another load got there first, or another chat is open.
  if (now.firstEvent !== before) return all ? loadEarlier(all) : undefined
  const rows = [...foldEvents([], events), ...now.rows]
  useApp.setState({
    transcript: {
      ...now,
      rows,
      hasEarlier,
      versions: { ...versions, ...now.versions },
      firstEvent: events[0]?.id ?? before,
    },
  })
}
