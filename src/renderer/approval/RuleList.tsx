import { ShieldCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { describeRule } from '../../shared/rule-wording.ts'
import type { ListedRule } from '../../shared/rules.ts'
import { count, shorten } from '../../shared/text.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { useQuery } from '../query.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Empty, Loading, Status } from '../ui/Empty.tsx'
import { Exact } from '../ui/Exact.tsx'
import { FilterBox } from '../ui/Field.tsx'
import { usePaged } from '../ui/paged.tsx'
import { showProblem, showToast } from '../ui/toast-store.ts'

/** Undo saves the rule anew, which would bind an allow to tools that may have changed, and lose a rule's chat. */
function revoke(rule: ListedRule): void {
  const undo = rule.effect === 'allow' || rule.chatId ? undefined : () => act('rules.save', { rule })
  request('rules.remove', { id: rule.id }).then(
    () => showToast(`Revoked: ${shorten(describeRule(rule), 120)}`, undo),
    showProblem,
  )
}

export function RuleList({ onEdit }: { onEdit: (rule: ListedRule) => void }): ReactNode {
  const { value: rules, error } = useQuery('rules.list', undefined, 'rules')
  const [query, setQuery] = useState('')
  const listed = (rules ?? [])
    .map((rule) => ({ rule, sentence: describeRule(rule) }))
    .filter(({ sentence }) => sentence.toLowerCase().includes(query.toLowerCase()))
    .reverse()
  const { shown, showMore } = usePaged(listed)
  if (!rules) return error ? <Failure error={error} /> : <Loading />
  if (rules.length === 0) {
    return (
      <Empty icon={ShieldCheck} title="No rules">
        Every call asks you first. Choose "Always allow…" on a call, or make a rule here.
      </Empty>
    )
  }

  return (
    <>
      <div className="flex items-center gap-3">
        <FilterBox label="Filter rules" value={query} onChange={setQuery} />
        <p className="flex-1 text-right text-xs text-muted">Block beats ask, and ask beats allow.</p>
      </div>
      <ul aria-label="Rules" className="divide-y rounded-lg border empty:hidden">
        {shown.map(({ rule, sentence }) => (
          <li key={rule.id} className="flex items-center gap-1 py-2 pr-2 pl-3">
            <div className="min-w-0 flex-1">
              <p className="wrap-anywhere">
                <Exact text={sentence} />
              </p>
              <p className="truncate text-xs text-muted">
                Used {count(rule.uses, 'time')}
                {rule.chatId && ` · in "${rule.chatTitle}"`}
              </p>
            </div>
            <Button look="quiet" onClick={() => onEdit(rule)}>
              Edit
            </Button>
            <Button look="quiet" onClick={() => revoke(rule)}>
              Revoke
            </Button>
          </li>
        ))}
      </ul>
      {listed.length === 0 && <Status>No rule matches.</Status>}
      {showMore}
    </>
  )
}
