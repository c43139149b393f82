import { decodeHTMLStrict } from 'entities/decode'
import type { Links, MarkedToken, Token, Tokens } from 'marked'
import { createContext, memo, use, type ReactNode } from 'react'
import { isOpenable } from '../../shared/links.ts'
import { lexInline } from './lexer.ts'
import { SelectableText } from './SelectableText.tsx'

export const Definitions = createContext<Links | undefined>(undefined)

/** The text of one paragraph, heading or cell. It is lexed here, so only when it has changed. */
export const Inline = memo(function Inline({ source, literal }: { source: string; literal?: boolean }): ReactNode {
  const definitions = source.includes('[') ? use(Definitions) : undefined
  return <SelectableText>{literal ? source : drawAll(lexInline(source, definitions), false)}</SelectableText>
})

function drawAll(tokens: Token[], inLink: boolean): ReactNode[] {
  return (tokens as MarkedToken[]).map((token, key) => {
    switch (token.type) {
      case 'text':
        return decodeHTMLStrict(token.text)
      case 'escape':
        return token.text
      case 'strong':
      case 'em':
      case 'del':
        return <token.type key={key}>{drawAll(token.tokens, inLink)}</token.type>
      case 'codespan':
        return (
          <code key={key} dir="ltr">
            {token.text}
          </code>
        )
      case 'br':
        return <br key={key} />
      case 'html':
        return /^<br ?\/?>$/i.test(token.raw) ? <br key={key} /> : token.raw
      case 'link':
      case 'image':
        return inLink ? drawAll(token.tokens, true) : <Link key={key} token={token} />
      default:
        return token.raw
    }
  })
}

/** An image is drawn as a link too, since loading it would tell its host what the model chose to put in the address. */
function Link({ token }: { token: Tokens.Link | Tokens.Image }): ReactNode {
  const isAutolink = !/^!?\[/.test(token.raw)
  const address = isAutolink ? token.href : decodeHTMLStrict(token.href)
  const label = isAutolink ? token.text : token.text.trim() === '' ? address : drawAll(token.tokens, true)

  if (!isOpenable(address)) return label

  // The parsed address spells out look-alike letters and invisible characters.
  const { href } = new URL(address)
  const isLabelled = ![token.text, `${token.text}/`, `mailto:${token.text}`].includes(href)
  return (
    <a href={href} target="_blank" rel="noreferrer" title={href} data-labelled={isLabelled || undefined}>
      {label}
    </a>
  )
}
