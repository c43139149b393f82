import type { ReactNode } from 'react'
import { type AppDomains, type OpenedApp, originsIn } from '../../shared/apps.ts'
import { isLoopback } from '../../shared/servers.ts'
import { count } from '../../shared/text.ts'
import { Badge } from '../ui/Badge.tsx'
import { Question } from './Question.tsx'

const USES: [keyof AppDomains, string][] = [
  ['connectDomains', 'data'],
  ['resourceDomains', 'scripts and media'],
  ['frameDomains', 'embedded pages'],
]

export function DomainsQuestion({ app, onAnswer }: { app: OpenedApp; onAnswer: (isYes: boolean) => void }): ReactNode {
  const { domains, ignored } = app
  const origins = originsIn(domains)
  return (
    <Question
      title={`The app wants to reach ${count(origins.length, 'site')}, and could send there all that it is shown`}
      no="Show it offline"
      yes="Allow these sites"
      onAnswer={onAnswer}
    >
      <ul className="flex flex-col gap-0.5">
        {origins.map((origin) => (
          <li key={origin} className="flex flex-wrap items-baseline gap-x-2">
            <span className="machine">{origin}</span>
            <span className="text-xs text-muted">
              for {USES.flatMap(([kind, use]) => (domains[kind].includes(origin) ? use : [])).join(', ')}
            </span>
            {isLoopback(new URL(origin.replace('*.', ''))) && <Badge tone="attention">this computer</Badge>}
          </li>
        ))}
      </ul>
      {ignored > 0 && <p className="mt-1 text-xs text-muted">Left out as invalid or too wide: {ignored} more.</p>}
    </Question>
  )
}
