import type { ReactNode } from 'react'
import type { Pending } from '../../shared/pending.ts'
import { isComposing } from '../ui/keys.ts'
import { setAnswerDraft, useAnswerDraft } from './answer.ts'

/** The user's words for a rejection. Enter rejects, once there are some. */
export function ReasonBox({ pending, onReject }: { pending: Pending; onReject?: () => void }): ReactNode {
  const { reason = '' } = useAnswerDraft(pending)
  return (
    <input
      aria-label="Tell Claude why not"
      placeholder="Tell Claude why not (optional)"
      dir="auto"
      value={reason}
      onChange={(event) => setAnswerDraft(pending, { reason: event.target.value })}
      onKeyDown={(event) => event.key === 'Enter' && !isComposing(event.nativeEvent) && reason.trim() && onReject?.()}
      className="input mr-1 flex-1"
    />
  )
}
