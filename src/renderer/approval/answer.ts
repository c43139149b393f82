import type { Answer, Pending } from '../../shared/pending.ts'
import { request } from '../bridge.ts'
import { type AnswerDraft, useApp } from '../state.ts'

export function answer<P extends Pending>(pending: P, given: Answer<P['kind']>): Promise<void> {
  return request('pending.answer', { id: pending.id, answer: given })
}

export function useAnswerDraft({ id }: Pending): AnswerDraft {
  return useApp((state) => state.answerDrafts[id]) ?? {}
}

export function setAnswerDraft({ id }: Pending, change: AnswerDraft): void {
  useApp.setState(({ answerDrafts }) => ({
    answerDrafts: { ...answerDrafts, [id]: { ...answerDrafts[id], ...change } },
  }))
}
