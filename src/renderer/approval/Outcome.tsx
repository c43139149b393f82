import { Ban, Check, CircleDashed, CircleHelp, CircleX, Hand } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Decision, isAllowed, type Outcome } from '../../shared/calls.ts'

const ICONS = {
  ok: [Check, 'text-accent'],
  error: [CircleX, 'text-failed'],
  unknown: [CircleHelp, 'text-attention'],
  cancelled: [Ban, 'text-muted'],
  'not-run': [Ban, 'text-muted'],
  running: [CircleDashed, 'text-muted'],
  waiting: [Hand, 'text-attention'],
} as const

export function OutcomeIcon({ outcome }: { outcome: keyof typeof ICONS }): ReactNode {
  const [Icon, colour] = ICONS[outcome]
  return <Icon size={14} aria-hidden className={`shrink-0 ${colour}`} />
}

/** What the outcome adds to the decision, if anything. */
export function outcomeWords(outcome: Outcome | 'running', decision?: Decision): string {
  const wasToRun = decision === undefined || isAllowed(decision)
  return {
    ok: '',
    error: 'failed',
    unknown: 'outcome unknown',
    cancelled: 'cancelled',
    'not-run': wasToRun ? 'not run' : '',
    running: 'running',
  }[outcome]
}
