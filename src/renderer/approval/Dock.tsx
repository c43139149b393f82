import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import type { Pending } from '../../shared/pending.ts'
import { useApp } from '../state.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { ApprovalPanel } from './ApprovalPanel.tsx'
import { BatchPanel } from './BatchPanel.tsx'
import { ElicitationPanel } from './ElicitationPanel.tsx'
import { ReviewPanel } from './ReviewPanel.tsx'
import { SignInPanel } from './SignInPanel.tsx'

/** Shows the oldest request that waits here. Each gets a panel of its own, so nothing typed for one goes to another. */
export function Dock({ belongsHere }: { belongsHere: (pending: Pending) => boolean }): ReactNode {
  const waiting = useApp(useShallow((state) => state.pending.filter(belongsHere)))
  const [batchFrom, setBatchFrom] = useState<string>()
  const [first] = waiting
  if (!first) return undefined
  const approvals = waiting.filter((pending) => pending.kind === 'approval')

  function panelFor(pending: Pending): ReactNode {
    switch (pending.kind) {
      case 'approval':
        if (batchFrom === pending.id && approvals.length > 1) {
          return (
            <BatchPanel
              key={approvals.map(({ id }) => id).join()}
              approvals={approvals}
              onBack={() => setBatchFrom(undefined)}
            />
          )
        }
        return (
          <ApprovalPanel pending={pending} waiting={approvals.length} onReviewAll={() => setBatchFrom(pending.id)} />
        )
      case 'review':
        return <ReviewPanel pending={pending} />
      case 'elicitation':
        return <ElicitationPanel pending={pending} />
      case 'sign-in':
        return <SignInPanel pending={pending} />
    }
  }
  return <Boundary key={first.id}>{panelFor(first)}</Boundary>
}
