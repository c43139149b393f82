import type { ReactNode } from 'react'
import { writeIn } from '../../shared/edits.ts'
import type { PendingOf } from '../../shared/pending.ts'
import { head } from '../../shared/text.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { useQuery } from '../query.ts'
import { Arguments } from '../ui/Arguments.tsx'
import { Badge } from '../ui/Badge.tsx'
import { Banner } from '../ui/Banner.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Button } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Exact, ExactBlock } from '../ui/Exact.tsx'
import { setAnswerDraft, useAnswerDraft } from './answer.ts'

/** A longer description is folded, so that it cannot push the arguments out of sight. */
const DESCRIPTION_CHARACTERS = 120

export function Claims({ tool: { annotations = {} } }: { tool: ToolDefinition }): ReactNode {
  const isReadOnly = annotations.readOnlyHint === true
  const isDestructive = annotations.destructiveHint === true
  const reachesOutside = annotations.openWorldHint === true
  return (
    (isReadOnly || isDestructive || reachesOutside) && (
      <p className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
        The server claims:
        {isReadOnly && <Badge>read-only</Badge>}
        {isDestructive && <Badge tone="attention">destructive</Badge>}
        {reachesOutside && <Badge tone="attention">reaches outside</Badge>}
      </p>
    )
  )
}

function Description({ text }: { text: string }): ReactNode {
  const start = <Exact text={head(text, DESCRIPTION_CHARACTERS).replaceAll(/[ \t\n]+/g, ' ')} />
  if (text.length <= DESCRIPTION_CHARACTERS) return <p className="wrap-anywhere text-muted">{start}</p>
  return (
    <Disclosure summary={<span className="truncate">{start}…</span>} className="-mx-1.5 text-muted">
      <ExactBlock text={text} />
    </Disclosure>
  )
}

/** What a call would do, with the user's edit of its arguments if there is one. */
export function CallDetails({ pending }: { pending: PendingOf<'approval'> }): ReactNode {
  const edited = useAnswerDraft(pending).args
  const args = edited ?? pending.args
  const { id, tool, origin, warning, changes } = pending
  // An earlier call of this step may change the file, and the record changes when it has.
  const currentFile = useQuery('pending.currentFile', { id }, 'record').value
  const path = writeIn(args)?.path
  const isSameFile = path !== undefined && args[path] === pending.args[path]

  return (
    <>
      {origin === 'app' && (
        <Banner tone="info">This call comes from the server's app in this chat, not from Claude.</Banner>
      )}
      {warning && <Banner tone="attention">{warning}</Banner>}
      {changes && (
        <Banner tone="attention">
          You allowed this before, but that no longer counts. {changes.map(({ what }) => what).join(' ')}
          {changes.some(({ before, after }) => before !== after) && (
            <Disclosure summary="What changed" forceOpen className="-mx-1.5 font-medium">
              {changes.map(
                ({ what, before, after }) => before !== after && <Diff key={what} before={before} after={after} />,
              )}
            </Disclosure>
          )}
        </Banner>
      )}
      <div className="flex flex-col gap-1 empty:hidden">
        {tool.description && <Description text={tool.description} />}
        <Claims tool={tool} />
      </div>
      {edited && (
        <p className="flex items-center gap-1">
          <Badge tone="accent">edited by you</Badge>
          <Button look="quiet" className="h-6! text-xs" onClick={() => setAnswerDraft(pending, { args: undefined })}>
            Undo the edit
          </Button>
        </p>
      )}
      <Arguments args={args} schema={tool.inputSchema} currentFile={isSameFile ? currentFile : undefined} />
    </>
  )
}
