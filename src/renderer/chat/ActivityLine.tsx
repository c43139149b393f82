import { type ReactNode, useEffect, useState } from 'react'
import type { Activity } from '../../shared/chats.ts'
import { type AppState, useApp } from '../state.ts'
import { Dot } from '../ui/Badge.tsx'
import { Banner } from '../ui/Banner.tsx'

function Countdown({ cause, at }: Extract<Activity, { kind: 'retrying' }>): ReactNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250)
    return () => clearInterval(timer)
  }, [])
  return (
    <Banner tone="attention">
      {cause}
      <span role="timer" className="block text-muted">
        Trying again in {Math.max(0, Math.ceil((at - now) / 1000))} s.
      </span>
    </Banner>
  )
}

/** Nothing, where the chat shows by itself what is going on. */
function describe({ chat, streaming, pending, transcript }: AppState): string | undefined {
  const activity = chat?.activity
  if (activity?.kind === 'waiting-for-servers') return `Waiting up to 10 s for ${activity.servers.join(', ')} to start…`
  if (activity?.kind === 'summarising') return 'Summarising older turns to make room…'
  if (activity?.kind !== 'working' || pending.some(({ chatId }) => chatId === chat?.id)) return undefined
  const last = streaming.at(-1)
  if (last?.kind === 'call') return `Writing a call to ${last.text}…`
  if (last?.kind === 'text' || transcript.rows.slice(-2).some((row) => row.kind === 'call' && !row.result))
    return undefined
  return 'Thinking…'
}

export function ActivityLine(): ReactNode {
  const activity = useApp((state) => state.chat?.activity)
  const text = useApp(describe)
  if (activity?.kind === 'retrying') return <Countdown key={activity.at} {...activity} />
  return (
    text && (
      <p className="flex min-h-7 items-center gap-2 wrap-anywhere text-muted">
        <Dot tone="accent" />
        {text}
      </p>
    )
  )
}
