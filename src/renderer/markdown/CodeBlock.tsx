import type { Tokens } from 'marked'
import { memo, useRef, type ReactNode } from 'react'
import { CopyButton } from '../ui/CopyButton.tsx'
import { languageNamed, type Language } from './highlight/languages.ts'
import type { Run } from './highlight/protocol.ts'
import { useHighlight } from './highlight/useHighlight.ts'
import { inBundles } from './inBundles.tsx'
import { SelectableText } from './SelectableText.tsx'

/** A piece may start inside a comment or a string, so the highlighter reads this many pieces before it. */
const PIECES_OF_CONTEXT = 8

export function CodeBlock({ pieces }: { pieces: Tokens.Code[] }): ReactNode {
  const label = pieces[0]?.lang?.split(/\s/, 1)[0] ?? ''
  const language = languageNamed(label)
  const parts = pieces.map((piece, index) => <Piece key={index} piece={piece} pieces={pieces} language={language} />)
  return (
    <div className="markdown-code" dir="ltr">
      <div className="markdown-code-header">
        <span>{label || 'text'}</span>
        <CopyButton label="Copy code" text={() => pieces.map(codeOf).join('').replace(/\n$/, '')} />
      </div>
      <pre tabIndex={0}>
        <code>{inBundles(parts, 'span')}</code>
      </pre>
    </div>
  )
}

/** marked drops the last line break, which a piece needs if another is to follow it. */
function codeOf({ raw, text }: Tokens.Code): string {
  return raw.endsWith('\n') && text !== '' && !text.endsWith('\n') ? `${text}\n` : text
}

interface PieceProps {
  piece: Tokens.Code
  pieces: Tokens.Code[]
  language: Language | undefined
}

const Piece = memo(
  function Piece({ piece, pieces, language }: PieceProps): ReactNode {
    const element = useRef<HTMLSpanElement>(null)
    const code = codeOf(piece)
    const index = pieces.lastIndexOf(piece)
    const before = pieces.slice(Math.max(0, index - PIECES_OF_CONTEXT), index)
    const coloured = useHighlight(element, language && { language, code, context: before.map(codeOf) })
    return (
      <span ref={element} className="markdown-part">
        <SelectableText>
          {coloured && <Runs runs={coloured.runs} />}
          {code.slice(coloured?.code.length)}
        </SelectableText>
      </span>
    )
  },
  (before, after) => before.piece.raw === after.piece.raw && before.language === after.language,
)

const Runs = memo(function Runs({ runs }: { runs: Run[] }): ReactNode {
  return runs.map(({ text, kind }, index) =>
    kind ? (
      <span key={index} className={`syntax-${kind}`}>
        {text}
      </span>
    ) : (
      text
    ),
  )
})
