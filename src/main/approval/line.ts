// Keeps the calls of one step in the model's order, while all of them can wait for the user at once.

/** Each wait is given once. After that there is nothing to wait for, and the call goes ahead at once. */
export interface Place {
  position: number
  stepSize: number
  /** Until every earlier call has been put to the user, or needs no asking. */
  waitToAsk(): Promise<void> | undefined
  seen(): void
  /** Until every earlier call is done, or is a read-only neighbour that has started. */
  waitToStart(readOnly: boolean): Promise<void> | undefined
  start(readOnly: boolean): void
  leave(): void
}

/** Gives a function that hands out the places in order. */
export function formLine(stepSize: number): () => Place {
  let position = 0
  const now: Promise<unknown> = Promise.resolve()
  let last = { seen: now, done: now, readersMayFollow: now }

  return () => {
    const earlier = last
    const [seen, left, reading] = [
      Promise.withResolvers<void>(),
      Promise.withResolvers<void>(),
      Promise.withResolvers<void>(),
    ]
    const done = Promise.all([earlier.done, left.promise])
    last = {
      seen: Promise.all([earlier.seen, seen.promise]),
      done,
      readersMayFollow: Promise.race([done, reading.promise]),
    }
    const waits = new Set(position === 0 ? [] : [earlier.seen, earlier.done, earlier.readersMayFollow])
    const once = (wait: Promise<unknown>): Promise<void> | undefined =>
      waits.delete(wait) ? wait.then(() => {}) : undefined
    return {
      position: ++position,
      stepSize,
      waitToAsk: () => once(earlier.seen),
      seen: () => seen.resolve(),
      waitToStart: (readOnly) => once(readOnly ? earlier.readersMayFollow : earlier.done),
      start: (readOnly) => readOnly && reading.resolve(),
      leave() {
        seen.resolve()
        left.resolve()
      },
    }
  }
}
