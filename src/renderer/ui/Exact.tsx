// Shows text from a server or the model so that nothing in it can hide.
import { memo, type ReactNode } from 'react'
import { head } from '../../shared/text.ts'

/** Controls, direction changes, and whatever draws nothing or passes for a space. */
const UNSEEN = /((?:(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u
const CHUNK_CHARACTERS = 4000
/** Past this many in a chunk, the marks go without their colour, which would cost an element each. */
const COLOURED_MARKS = 100

function mark(run: string): string {
  const name = (character: string): string =>
    character === '\r' ? '␍' : `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`
  return Array.from(run, name).join('')
}

/** For a short text within a line. */
export function Exact({ text }: { text: string }): ReactNode {
  const pieces = text.split(UNSEEN).map((piece, index) => (index % 2 ? mark(piece) : piece))
  if (pieces.length > COLOURED_MARKS * 2) return pieces.join('')
  return pieces.map((piece, index) =>
    index % 2 ? (
      <span key={index} title="An invisible character" className="rounded-sm bg-attention-soft text-attention">
        {piece}
      </span>
    ) : (
      piece
    ),
  )
}

function chunksOf(text: string): string[] {
  const chunks: string[] = []
  for (let start = 0; start < text.length; start += chunks.at(-1)?.length ?? 0) {
    const chunk = head(text.slice(start, start + CHUNK_CHARACTERS + 1), CHUNK_CHARACTERS)
    const isLast = start + chunk.length === text.length
    chunks.push(isLast ? chunk : chunk.slice(0, chunk.lastIndexOf('\n') + 1) || chunk)
  }
  return chunks
}

/** For text of any length. All of it is on the page, but only what is in view is laid out. */
export const ExactBlock = memo(function ExactBlock({
  text,
  className = '',
}: {
  text: string
  className?: string
}): ReactNode {
  return (
    <div dir="ltr" className={`machine min-w-0 ${className}`}>
      {chunksOf(text).map((chunk, index) => (
        <div key={index} className={index > 0 ? 'offscreen-cheap' : undefined}>
          <Exact text={chunk} />
        </div>
      ))}
    </div>
  )
})
