import { randomUUID } from 'node:crypto'

import { untilAborted } from '../../shared/abort.ts'
import { type Answer, answerSchemas, type Pending, type Request } from '../../shared/pending.ts'
import type { Publish } from '../../shared/updates.ts'

/** Everything that waits for the person. Only an answer settles a request: there is no time-out and no default. */
export interface Inbox {
  /** `accept` sees the answer first. If it throws, the window gets the error and the request stays. */
  ask<R extends Request>(
    request: R,
    signal: AbortSignal,
    accept?: (answer: Answer<R['kind']>) => void,
  ): Promise<Answer<R['kind']>>
  answer(id: string, answer: unknown): void
  all(): Pending[]
}

export function createInbox(publish: Publish, withoutSecrets: (request: Request) => Request): Inbox {
  const waiting = new Map<string, { pending: Pending; settle(answer: unknown): void }>()

  function withdraw(id: string): void {
    if (waiting.delete(id)) publish({ type: 'answered', id })
  }

  return {
    async ask<R extends Request>(request: R, signal: AbortSignal, accept?: (answer: Answer<R['kind']>) => void) {
      signal.throwIfAborted()
      const pending = { ...withoutSecrets(request), id: randomUUID() }
      const answered = Promise.withResolvers<Answer<R['kind']>>()
      const settle = (given: unknown): void => {
        const answer = answerSchemas[request.kind].parse(given) as Answer<R['kind']>
        accept?.(answer)
        answered.resolve(answer)
      }
      waiting.set(pending.id, { pending, settle })
      publish({ type: 'pending', pending })
      // At once, so that no answer is taken for a request that has been given up.
      const giveUp = (): void => withdraw(pending.id)
      signal.addEventListener('abort', giveUp)
      return untilAborted(answered.promise, signal).finally(() => signal.removeEventListener('abort', giveUp))
    },
    answer(id, answer) {
      const entry = waiting.get(id)
      if (!entry) throw new Error('This request is no longer waiting.')
      entry.settle(answer)
      withdraw(id)
    },
    all: () => [...waiting.values()].map(({ pending }) => pending),
  }
}
