const waiting = new WeakMap<Element, () => void>()

const observer = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && waiting.get(target)?.()),
  { scrollMargin: '600px' },
)

/** Calls back when an element is on the screen or near it. Gives the way to stop watching. */
export function whenNear(element: Element, callback: () => void): () => void {
  waiting.set(element, callback)
  observer.observe(element)
  return () => observer.unobserve(element)
}
