import type { Answer, Pending } from '../../shared/pending.ts'
import { request } from '../bridge.ts'

export async function answer<P extends Pending>(pending: P, given: Answer<P['kind']>): Promise<void> {
  await request('pending.answer', { id: pending.id, answer: given })
  // The panel that had the focus is gone.
  requestAnimationFrame(() => document.activeElement === document.body && document.getElementById('message')?.focus())
}
