import type { ReactNode } from 'react'
import { looksSecret } from '../../shared/secret-names.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { maskReferences } from '../../shared/servers.ts'
import { MASK } from '../../shared/text.ts'
import { Exact } from '../ui/Exact.tsx'

/** For what has been typed and not yet stored. The main process has the last word on what is a secret. */
function masked(word: string, previous = ''): string {
  if (/^--?[\w-]+$/.test(previous) && looksSecret(previous) && !word.startsWith('--')) return MASK
  const named = [...word.matchAll(/(?<![\w.-])([\w.-]+)(=|: )/g)].find(([, name = '']) => looksSecret(name))
  const shown = named ? word.slice(0, named.index) + named[0] + MASK : word
  return maskReferences(shown).replace(/(:\/\/[^\s:/]*:)[^\s/]+(?=@)/, `$1${MASK}`)
}

/** Shows the words that a typed command line comes to. */
export function SplitCommand({ config, typed }: { config: ServerConfig; typed: string }): ReactNode {
  const { command = '', args = [], env = {} } = config
  const assigned = Object.keys(env).filter((name) => typed.includes(`${name}=`))
  return (
    <ol aria-label="How it is split" className="flex flex-wrap items-center gap-1">
      {[command, ...args].map((word, index, words) => (
        <li
          key={index}
          className={`machine rounded-sm border px-1.5 ${index === 0 ? 'bg-accent-soft text-accent' : 'bg-sunken text-ink'}`}
        >
          <Exact text={masked(word, words[index - 1]) || '""'} />
        </li>
      ))}
      {assigned.length > 0 && <li>with {assigned.join(', ')} in its environment</li>}
    </ol>
  )
}
