import { ArrowDown } from 'lucide-react'
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { Delta } from '../../shared/chats.ts'
import type { Pending } from '../../shared/pending.ts'
import { blockKey, type Row } from '../../shared/transcript.ts'
import { useApp } from '../state.ts'
import { IconButton } from '../ui/Button.tsx'
import { useFollowing } from '../ui/follow.ts'
import { showProblem } from '../ui/toast-store.ts'
import { ActivityLine } from './ActivityLine.tsx'
import { useMarks } from './marks.ts'
import { loadEarlier } from './history.ts'
import { whenNear } from './near.ts'
import { usePlace } from './place.ts'
import { RowView } from './RowView.tsx'
import { Welcome } from './Welcome.tsx'

/** Rows before the last so many are drawn only once they near the screen. */
const DRAWN_AT_ONCE = 40

function streamingRows(streaming: Delta[], parent: number | null): Row[] {
  return streaming.flatMap(({ index, kind, text }) =>
    kind === 'call' || !text ? [] : [{ kind, text, key: blockKey(parent, index), eventId: 0 }],
  )
}

/** Its outcome shows in the app, which may be anywhere in the chat. */
const isFromApp = (pending: Pending): boolean => pending.kind === 'approval' && pending.origin === 'app'

export function Conversation({ chatId }: { chatId: string }): ReactNode {
  const { rows, lastEvent, firstEvent, hasEarlier } = useApp((state) => state.transcript)
  const streaming = useApp((state) => state.streaming)
  const isRunning = useApp((state) => state.chat?.running ?? false)
  const focus = useApp((state) => state.focus)
  const waitingId = useApp(
    (state) => state.pending.find((pending) => pending.chatId === chatId && !isFromApp(pending))?.id,
  )
  const scroller = useRef<HTMLDivElement>(null)
  const top = useRef<HTMLDivElement>(null)
  const following = useFollowing(scroller)
  const { isFarUp, follow, release } = following

  const lastMessage = rows.findLast(({ kind }) => kind === 'user')
  const isInThisTurn = (row: Row): boolean => row.eventId > (lastMessage?.eventId ?? 0)
  const settled = isRunning ? rows.filter((row) => row.kind !== 'footer' || !isInThisTurn(row)) : rows
  // One list, so that a streaming block keeps its element, and any selection in it, when it is logged.
  const shown = [...settled, ...streamingRows(streaming, lastEvent)]
  const focused =
    focus && (focus.rowKey ?? rows.find(({ eventId, kind }) => eventId >= focus.eventId && kind !== 'thinking')?.key)

  useLayoutEffect(follow, [follow, lastMessage?.key])
  const returnedTo = usePlace(scroller, chatId, following)
  // Whoever has answered a call wants to see what comes of it, wherever they had scrolled to decide.
  useEffect(() => (waitingId ? follow : undefined), [follow, waitingId])
  useEffect(() => {
    if (focus) release()
  }, [focus, release])
  useMarks(scroller, focused)
  useEffect(
    () => (top.current ? whenNear(top.current, () => void loadEarlier(false).catch(showProblem)) : undefined),
    [firstEvent, hasEarlier],
  )
  // At the very top, the browser would not hold the view still when earlier turns are put in front. A subscriber runs
  // just before they are drawn, whereas the scroll event may come too late.
  useEffect(
    () =>
      useApp.subscribe(({ transcript }) => {
        if (transcript.firstEvent !== firstEvent && scroller.current?.scrollTop === 0) scroller.current.scrollTo(0, 1)
      }),
    [firstEvent],
  )

  return (
    <div className="relative flex min-h-16 flex-1 basis-0 flex-col overflow-clip">
      <div
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={0}
        className="scrolling-column flex min-h-0 flex-1 flex-col"
      >
        <div className="shrink-0 grow py-4">
          {hasEarlier && (
            <div ref={top} className="py-3 text-center text-xs text-muted [overflow-anchor:none]">
              Loading earlier turns…
            </div>
          )}
          {rows.length === 0 && <Welcome />}
          {shown.map((row, index) => (
            <RowView
              key={row.key}
              chatId={chatId}
              row={row}
              isLast={index === shown.length - 1}
              isStreaming={row.eventId === 0}
              isFocused={row.key === focused}
              isFarUp={index < shown.length - DRAWN_AT_ONCE && row.key !== returnedTo}
            />
          ))}
          <ActivityLine />
        </div>
      </div>
      {isFarUp && (
        <IconButton
          icon={ArrowDown}
          label="Go to the end"
          look="plain"
          onClick={follow}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-float"
        />
      )}
    </div>
  )
}
