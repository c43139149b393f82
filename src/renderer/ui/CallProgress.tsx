import type { ReactNode } from 'react'
import { type CallAddress, callKey } from '../../shared/calls.ts'
import { useApp } from '../state.ts'

export function CallProgress(call: CallAddress): ReactNode {
  const progress = useApp((state) => state.progress[callKey(call)])
  if (!progress) return undefined
  const { done, total, message } = progress
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2 text-xs text-muted">
      <progress aria-label="Progress" value={total ? done : undefined} max={total} className="w-32 shrink-0" />
      <span className="truncate">
        {[total ? `${Math.round((done / total) * 100)}%` : done, message].filter(Boolean).join(' · ')}
      </span>
    </div>
  )
}
