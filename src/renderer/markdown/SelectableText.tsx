import { Component, createRef, type ReactNode } from 'react'

/** The ends of the selection that lie in this text, counted in characters from its start. */
interface Ends {
  anchor: number | undefined
  focus: number | undefined
}

type Point = [node: Node, offset: number]

/**
 * A span that keeps the user's selection as its content changes. The browser drops a selection from any text node that
 * is rewritten. This is a class because no hook runs just before React changes the DOM.
 */
export class SelectableText extends Component<{ children: ReactNode }> {
  readonly #span = createRef<HTMLSpanElement>()

  override getSnapshotBeforeUpdate(): Ends | null {
    const span = this.#span.current
    const selection = getSelection()
    if (!span || !selection) return null
    const anchor = charactersBefore(span, selection.anchorNode, selection.anchorOffset)
    const focus = charactersBefore(span, selection.focusNode, selection.focusOffset)
    return anchor === undefined && focus === undefined ? null : { anchor, focus }
  }

  override componentDidUpdate(_props: unknown, _state: unknown, ends: Ends | null): void {
    const span = this.#span.current
    const selection = ends && getSelection()
    if (!span || !selection?.anchorNode || !selection.focusNode) return
    const anchor: Point = pointAfter(span, ends?.anchor) ?? [selection.anchorNode, selection.anchorOffset]
    const focus: Point = pointAfter(span, ends?.focus) ?? [selection.focusNode, selection.focusOffset]
    selection.setBaseAndExtent(...anchor, ...focus)
  }

  override render(): ReactNode {
    return <span ref={this.#span}>{this.props.children}</span>
  }
}

function charactersBefore(span: Element, node: Node | null, offset: number): number | undefined {
  if (!node || !span.contains(node)) return undefined
  const range = new Range()
  range.setStart(span, 0)
  range.setEnd(node, offset)
  return range.toString().length
}

function pointAfter(span: Element, characters: number | undefined): Point | undefined {
  if (characters === undefined) return undefined
  const texts = document.createTreeWalker(span, NodeFilter.SHOW_TEXT)
  let remaining = characters
  while (texts.nextNode()) {
    const text = texts.currentNode as Text
    if (remaining <= text.length) return [text, remaining]
    remaining -= text.length
  }
  return [span, span.childNodes.length]
}
