import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import type { Pending } from '../../shared/pending.ts'
import { useApp } from '../state.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { ApprovalPanel } from './ApprovalPanel.tsx'
import { BatchPanel } from './BatchPanel.tsx'
import { ElicitationPanel } from './ElicitationPanel.tsx'
import { Filling } from './Panel.tsx'
import { ReviewPanel } from './ReviewPanel.tsx'
import { SignInPanel } from './SignInPanel.tsx'

/** Shows the oldest request that waits here. Each gets a panel of its own, so nothing typed for one goes to another. */
export function Dock({ belongsHere }: { belongsHere: (pending: Pending) => boolean }): ReactNode {
  const waiting = useApp(useShallow((state) => state.pending.filter(belongsHere)))
  const [batchFrom, setBatchFrom] = useState<string>()
  const [fullFor, setFullFor] = useState<string>()
  const [first] = waiting
  if (!first) return undefined
  const others = waiting.slice(1).filter((pending) => pending.kind === 'approval')

  function panelFor(pending: Pending): ReactNode {
    switch (pending.kind) {
      case 'approval':
        if (others.length === 0) return <ApprovalPanel pending={pending} />
        return batchFrom === pending.id ? (
          <BatchPanel
            key={others.map(({ id }) => id).join()}
            first={pending}
            others={others}
            onBack={() => setBatchFrom(undefined)}
          />
        ) : (
          <ApprovalPanel pending={pending} onReviewAll={() => setBatchFrom(pending.id)} />
        )
      case 'review':
        return <ReviewPanel pending={pending} />
      case 'elicitation':
        return <ElicitationPanel pending={pending} />
      case 'sign-in':
        return <SignInPanel pending={pending} />
    }
  }
  return (
    <div key={first.id} data-keeps-focus className="contents">
      <Filling value={[fullFor === first.id, (isFull) => setFullFor(isFull ? first.id : undefined)]}>
        <Boundary>{panelFor(first)}</Boundary>
      </Filling>
    </div>
  )
}
