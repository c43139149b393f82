/** Runs in the page, the floor's as the app's, and only looks on. Its moments are comparable with the stand-in's. */
export function installProbe() {
  const now = () => performance.timeOrigin + performance.now()

  /** The end of the next frame's work. Unlike an animation frame, a resize observer can still join a frame under way. */
  const painted = () =>
    new Promise((resolve) => {
      const observer = new ResizeObserver(() => {
        observer.disconnect()
        resolve(scheduler.postTask(now, { priority: 'user-blocking' }))
      })
      observer.observe(document.documentElement)
    })

  const isThere = ({ selector, holding = '', count = 1 }) =>
    [...document.querySelectorAll(selector)].filter((element) => !holding || element.textContent.includes(holding))
      .length >= count
  // Only what changed is read, so that watching a long reply costs next to nothing.
  const brings = (text, { type, target, addedNodes }) =>
    (type === 'characterData' ? [target] : [...addedNodes]).some((node) => node.textContent.includes(text))

  /** The moment at which a sign is drawn: a new `text`, or `count` elements that match `selector` and are `holding` a text. */
  function shown(sign) {
    if (sign.selector && isThere(sign)) return painted()
    return new Promise((resolve) => {
      const observer = new MutationObserver((changes) => {
        if (!(sign.selector ? isThere(sign) : changes.some((change) => brings(sign.text, change)))) return
        observer.disconnect()
        resolve(painted())
      })
      observer.observe(document, { subtree: true, childList: true, characterData: true })
    })
  }

  const probe = { painted, shown, isThere, inputAt: undefined, keyDelays: [], longTasks: [] }
  let keyAt
  const listen = (type, listener) => addEventListener(type, listener, { capture: true })
  for (const type of ['pointerdown', 'keydown', 'beforeinput'])
    listen(type, ({ timeStamp }) => (probe.inputAt ??= performance.timeOrigin + timeStamp))
  listen('keydown', ({ timeStamp }) => (keyAt = performance.timeOrigin + timeStamp))
  listen('input', () => probe.keyDelays.push(Promise.all([keyAt, painted()]).then(([from, to]) => to - from)))
  new PerformanceObserver((list) => probe.longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe(
    {
      type: 'longtask',
    },
  )
  globalThis.probe = probe
}
