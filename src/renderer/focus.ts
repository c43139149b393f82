// Where the keyboard goes when what had the focus leaves the page.

export function focusMessageBox(): void {
  document.getElementById('message')?.focus()
}

interface Whereabouts {
  element: Element
  keeper: Element | null
  row: Element | null
  /** The rows after and before its own. */
  neighbours: (Element | null | undefined)[]
}

function whereaboutsOf(element: Element): Whereabouts {
  const row = element.closest('li')
  const neighbours = [row?.nextElementSibling, row?.previousElementSibling]
  return { element, keeper: element.closest('[data-keeps-focus]'), row, neighbours }
}

/**
 * The focus stays within an element marked `data-keeps-focus` for as long as that is there. Otherwise it goes to the
 * message box. On a page without one, a row that was removed hands it to a neighbour, and the last row to the heading.
 * After anything else, the browser lets Tab go on from the place of what was removed.
 */
function heirOf({ keeper, row, neighbours }: Whereabouts): HTMLElement | null {
  if (keeper?.isConnected) return keeper.querySelector('a, [tabindex]')
  const messageBox = document.getElementById('message')
  if (messageBox || !row || row.isConnected) return messageBox
  const neighbour = neighbours.find((other) => other?.isConnected)
  return neighbour?.querySelector('a, button') ?? document.querySelector('h1')
}

export function catchLostFocus(): void {
  let last: Whereabouts | undefined
  addEventListener('focusin', ({ target }) => {
    if (target instanceof Element) last = whereaboutsOf(target)
  })
  // A press on plain text gives the focus up on purpose.
  addEventListener('pointerdown', ({ target }) => {
    if (!last?.element.contains(target as Node)) last = undefined
  })
  new MutationObserver(() => {
    if (!last || last.element.isConnected) return
    const heir = heirOf(last)
    last = undefined
    if (document.activeElement === document.body) heir?.focus()
  }).observe(document.body, { childList: true, subtree: true })
}
