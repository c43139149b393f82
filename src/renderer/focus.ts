// Where the keyboard goes when what had the focus leaves the page.

export function focusMessageBox(): void {
  document.getElementById('message')?.focus()
}

/**
 * The focus stays within an element marked `data-keeps-focus` for as long as that is there. Otherwise it goes to the
 * message box. On a page without one, the browser lets Tab go on from the place of what was removed.
 */
export function catchLostFocus(): void {
  let last: { element: Element; keeper: Element | null } | undefined
  addEventListener('focusin', ({ target }) => {
    if (target instanceof Element) last = { element: target, keeper: target.closest('[data-keeps-focus]') }
  })
  // A press on plain text gives the focus up on purpose.
  addEventListener('pointerdown', ({ target }) => {
    if (!last?.element.contains(target as Node)) last = undefined
  })
  new MutationObserver(() => {
    if (!last || last.element.isConnected) return
    const { keeper } = last
    last = undefined
    if (document.activeElement !== document.body) return
    if (keeper?.isConnected) keeper.querySelector<HTMLElement>('a, [tabindex]')?.focus()
    else focusMessageBox()
  }).observe(document.body, { childList: true, subtree: true })
}
