import { type RefObject, useEffect } from 'react'
import { useApp } from '../state.ts'

export function patternFor(words: string): RegExp {
  return new RegExp(RegExp.escape(words), 'giu')
}

function rangesIn(root: Element, words: string): Range[] {
  const ranges: Range[] = []
  const pattern = patternFor(words)
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const match of node.textContent?.matchAll(pattern) ?? []) {
      const range = new Range()
      range.setStart(node, match.index)
      range.setEnd(node, match.index + match[0].length)
      ranges.push(range)
    }
  }
  return ranges
}

/** Brings the focused row into view, and marks the words that were searched for, without touching the page's elements. */
export function useMarks(scroller: RefObject<HTMLElement | null>, rowKey: string | undefined): void {
  const words = useApp((state) => state.markedWords)
  const focus = useApp((state) => state.focus)

  useEffect(() => {
    const root = scroller.current
    const row = root?.querySelector(`[data-row="${rowKey}"]`)
    if (!root || !row) return undefined
    const inRow = words ? rangesIn(row, words) : []
    const current = inRow[focus?.occurrence ?? 0] ?? inRow.at(-1)
    ;(current?.startContainer.parentElement ?? row).scrollIntoView({ block: 'center' })
    if (!current) return undefined
    // The element can be far taller than the screen.
    const { top, height } = root.getBoundingClientRect()
    root.scrollBy(0, current.getBoundingClientRect().top - top - height / 2)
    CSS.highlights
      .set('found', new Highlight(...rangesIn(root, words).slice(-5000)))
      .set('current', new Highlight(current))
    return () => CSS.highlights.clear()
  }, [scroller, rowKey, words, focus])
}
