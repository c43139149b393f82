import { RotateCcw } from 'lucide-react'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Row } from '../../shared/transcript.ts'
import { act } from '../actions.ts'
import { Markdown } from '../markdown/Markdown.tsx'
import { goTo, useApp } from '../state.ts'
import { Banner } from '../ui/Banner.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { CopyButton } from '../ui/CopyButton.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { formatUsage } from '../ui/format.ts'
import { CallView } from './CallView.tsx'
import { whenNear } from './near.ts'
import { UserMessage } from './UserMessage.tsx'

interface RowProps {
  chatId: string
  row: Row
  isLast: boolean
  isStreaming: boolean
  isFocused: boolean
  isFarUp: boolean
}

type Of<Kind extends Row['kind']> = Omit<RowProps, 'row'> & { row: Extract<Row, { kind: Kind }> }

function NoticeView({ chatId, row: { tone, text, page, canContinue }, isLast }: Of<'notice'>): ReactNode {
  const isIdle = useApp((state) => !state.chat?.running)
  const actions = (
    <>
      {page && (
        <Button onClick={() => goTo({ name: page })}>
          {page === 'settings' ? 'Check the key and model' : 'See why'}
        </Button>
      )}
      {canContinue && isLast && isIdle && (
        <Button look="primary" onClick={() => act('chat.continue', { chatId })}>
          Continue
        </Button>
      )}
    </>
  )
  return (
    <div className="py-1.5">
      <Banner tone={tone} actions={actions}>
        {text}
      </Banner>
    </div>
  )
}

function Footer({ chatId, row, isLast }: Of<'footer'>): ReactNode {
  function retry(): void {
    const message = useApp
      .getState()
      .transcript.rows.findLast((other) => other.kind === 'user' && other.eventId < row.eventId)
    if (message?.kind === 'user') act('chat.resend', { chatId, eventId: message.eventId, text: message.text })
  }
  return (
    <div
      className={`-ml-1 flex h-7 items-center text-xs text-muted focus-within:opacity-100 hover:opacity-100 ${isLast ? '' : 'opacity-0'}`}
    >
      {row.text && <CopyButton text={row.text} label="Copy reply" />}
      <IconButton
        icon={RotateCcw}
        label="Retry"
        title="Retry on a new branch. Calls that ran are not undone."
        onClick={retry}
      />
      <span className="ml-1 truncate">{formatUsage(row.usage)}</span>
    </div>
  )
}

function content(props: RowProps): ReactNode {
  const { row, isStreaming, isFocused } = props
  switch (row.kind) {
    case 'user':
      return <UserMessage chatId={props.chatId} row={row} />
    case 'text':
      return (
        <div className="py-1.5 text-base">
          <Markdown text={row.text} streaming={isStreaming} />
        </div>
      )
    case 'thinking':
    case 'summary':
      return (
        <Disclosure
          summary={row.kind === 'thinking' ? 'Thinking' : 'Older turns were summarised for Claude'}
          forceOpen={isFocused}
          className="-mx-1.5 text-muted"
        >
          <div className="text-muted">
            <Markdown text={row.text} streaming={isStreaming} />
          </div>
        </Disclosure>
      )
    case 'call':
      return <CallView chatId={props.chatId} row={row} isFocused={isFocused} />
    case 'notice':
      return <NoticeView {...props} row={row} />
    case 'footer':
      return <Footer {...props} row={row} />
  }
}

export const RowView = memo(function RowView(props: RowProps): ReactNode {
  const blank = useRef<HTMLDivElement>(null)
  const [wasNear, setNear] = useState(!props.isFarUp)
  if (props.isFocused && !wasNear) setNear(true)
  useEffect(() => (blank.current ? whenNear(blank.current, () => setNear(true)) : undefined), [wasNear])
  // The browser holds the view still by an element in it, unless that element's height is restyled. So a blank is never
  // that element, and is replaced, not filled.
  if (!wasNear) return <div key="blank" ref={blank} className="h-16 [overflow-anchor:none]" />
  return (
    <div data-row={props.row.key}>
      <Boundary>{content(props)}</Boundary>
    </div>
  )
})
