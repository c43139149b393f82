import type { Delta } from '../../shared/chats.ts'
import type { TurnServices } from './turn-context.ts'

/** So much of what may become a secret is shown at once, or every word that ends as one begins would lag. */
const HARMLESS = 3

/** Masks the deltas of one reply. A secret comes in pieces, so what may be its start waits for the next piece. */
export function createDeltaMask({ mask, secretBegun }: TurnServices): (delta: Delta) => Delta {
  const begun = new Map<number, string>()
  return (delta) => {
    const before = begun.get(delta.index) ?? ''
    const shown = before.slice(0, HARMLESS)
    const text = mask(before + delta.text)
    const settled = text.length - secretBegun(text)
    begun.set(delta.index, text.slice(settled))
    return { ...delta, text: text.slice(text.startsWith(shown) ? shown.length : 0, settled + HARMLESS) }
  }
}
