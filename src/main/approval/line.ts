// Keeps the calls of one step in the model's order, while all of them can wait for the user at once.

export interface Place {
  position: number
  stepSize: number
  /** Settles when every earlier call has been put to the user, or needs no asking. */
  earlierSeen: Promise<unknown>
  seen(): void
  /** Settles when this call may start: after every earlier one, or beside its read-only neighbours. */
  turn(readOnly: boolean): Promise<unknown>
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
    return {
      position: ++position,
      stepSize,
      earlierSeen: earlier.seen,
      seen: () => seen.resolve(),
      turn: (readOnly) => (readOnly ? earlier.readersMayFollow : earlier.done),
      start: (readOnly) => readOnly && reading.resolve(),
      leave() {
        seen.resolve()
        left.resolve()
      },
    }
  }
}
