import { diffLines } from 'diff'
import { memo, type ReactNode } from 'react'
import { count } from '../../shared/text.ts'
import { Disclosure } from './Disclosure.tsx'
import { ExactBlock } from './Exact.tsx'

const CONTEXT_LINES = 3
/** Past these, the texts are shown as wholly replaced, which is as true and costs nothing. */
const TIME_LIMIT_MS = 150
const MAX_HUNKS = 3000

const SIGNS = { added: '+', removed: '−', same: ' ' }
const SURFACES = { added: 'bg-added', removed: 'bg-removed', same: '' }

function Lines({ kind, lines }: { kind: keyof typeof SIGNS; lines: string[] }): ReactNode {
  return (
    lines.length > 0 && (
      <ExactBlock
        text={lines.map((line) => `${SIGNS[kind]} ${line}`).join('\n')}
        className={`px-2 [text-indent:2ch_hanging_each-line] ${SURFACES[kind]}`}
      />
    )
  )
}

/** Only the lines next to a change are in view at first. */
function Unchanged({ lines, isFirst, isLast }: { lines: string[]; isFirst: boolean; isLast: boolean }): ReactNode {
  const start = isFirst ? 0 : CONTEXT_LINES
  const end = lines.length - (isLast ? 0 : CONTEXT_LINES)
  if (end - start < CONTEXT_LINES) return <Lines kind="same" lines={lines} />
  return (
    <>
      <Lines kind="same" lines={lines.slice(0, start)} />
      <Disclosure summary={count(end - start, 'unchanged line')} className="text-xs text-muted">
        <Lines kind="same" lines={lines.slice(start, end)} />
      </Disclosure>
      <Lines kind="same" lines={lines.slice(end)} />
    </>
  )
}

export const Diff = memo(function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`)
  const found = diffLines(ended(before), ended(after), { timeout: TIME_LIMIT_MS })
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  const endingDiffers = before !== '' && after !== '' && before.endsWith('\n') !== after.endsWith('\n')
  const note =
    before === after
      ? 'The text does not change.'
      : endingDiffers && `The line break at the end is ${after.endsWith('\n') ? 'added' : 'removed'}.`

  return (
    <div className="min-w-0 overflow-hidden rounded-md border py-1">
      {(found && found.length <= MAX_HUNKS ? found : whole).map(({ value, added, removed }, index, all) => {
        const lines = value === '' ? [] : value.replace(/\n$/, '').split('\n')
        return added || removed ? (
          <Lines key={index} kind={added ? 'added' : 'removed'} lines={lines} />
        ) : (
          <Unchanged key={index} lines={lines} isFirst={index === 0} isLast={index === all.length - 1} />
        )
      })}
      {note && <p className="px-2 text-xs text-muted">{note}</p>}
    </div>
  )
})
