import type { ReactNode } from 'react'
import { mayRun } from '../../shared/servers.ts'
import { focusMessageBox } from '../focus.ts'
import { useServers } from '../query.ts'
import { Logo } from '../ui/Logo.tsx'
import { setDraft } from './draft.ts'

const SUGGESTIONS = [
  { servers: ['math', 'notes'], text: "Multiply 17 by 23, then save the answer under the key 'magic'" },
  { servers: ['docs'], text: 'Change the testing period in the estimate to four weeks and show me' },
  { servers: ['docs'], text: 'What are the risks of the project?' },
]

export function Welcome(): ReactNode {
  const available = useServers().filter(({ state }) => mayRun(state))
  const suggestions = SUGGESTIONS.filter(({ servers }) =>
    servers.every((name) => available.some((server) => server.name === name)),
  )

  function suggest(text: string): void {
    setDraft({ text })
    focusMessageBox()
  }

  return (
    <div className="mx-auto flex h-full max-w-xl flex-col items-center justify-center gap-1 text-center">
      <Logo size={28} />
      <h2 className="mt-2 text-xl font-semibold">What shall we do?</h2>
      <p className="mb-5 text-muted">Claude can use your tools, and nothing runs until you allow it.</p>
      {suggestions.map(({ servers, text }) => (
        <button
          key={text}
          type="button"
          onClick={() => suggest(text)}
          className="mt-1 flex w-full items-baseline justify-between gap-3 rounded-lg border px-3 py-2 text-left hover:bg-sunken"
        >
          {text}
          <span aria-hidden className="shrink-0 font-mono text-xs text-muted">
            {servers.join(', ')}
          </span>
        </button>
      ))}
    </div>
  )
}
