import type { ReactNode } from 'react'
import { replaceSecretValues } from '../../shared/secret-fields.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { maskReferences } from '../../shared/servers.ts'
import { MASK } from '../../shared/text.ts'
import { Exact } from '../ui/Exact.tsx'

/** Shows the words that a typed command line comes to. */
export function SplitCommand({ config, typed }: { config: ServerConfig; typed: string }): ReactNode {
  const { command = '', args = [], env = {} } = replaceSecretValues(config, () => MASK)
  const assigned = Object.keys(env).filter((name) => typed.includes(`${name}=`))
  return (
    <ol aria-label="How it is split" className="flex flex-wrap items-center gap-1">
      {[command, ...args].map((word, index) => (
        <li
          key={index}
          className={`machine rounded-sm border px-1.5 ${index === 0 ? 'bg-accent-soft text-accent' : 'bg-sunken text-ink'}`}
        >
          <Exact text={maskReferences(word) || '""'} />
        </li>
      ))}
      {assigned.length > 0 && <li>with {assigned.join(', ')} in its environment</li>}
    </ol>
  )
}
