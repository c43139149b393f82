// Hides known secrets in any text.
import { escape, unescape } from 'node:querystring'
import { MASK } from '../../shared/text.ts'

/** Masking a shorter value in a result would garble ordinary text. */
export const MASKED_IN_RESULTS = 12
const SHORTEST_SECRET = 4
/** Longer than the first and last line of a key file, which are no secret. */
const SHORTEST_LINE = 40
/** What ends every text that the app has cut short. */
const CUT = '…'

export interface Masker {
  /** Has a value masked from now on. */
  learn: (value: string) => void
  mask: (text: string, shortest?: number) => string
  /** How many characters at the end of a text may be the start of a secret that is masked in results. */
  begunIn: (text: string) => number
}

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)

function spellingsOf(value: string): Set<string> {
  // Tools put JSON inside JSON, a password in an address is also seen decoded, and a log is read line by line.
  const lines = value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE)
  return new Set([value, inJson(value), inJson(inJson(value)), escape(value.toWellFormed()), unescape(value), ...lines])
}

/** An error is often cut short before it is masked, and the cut may go through a secret. */
function hideBeforeCuts(text: string, secret: string): string {
  const start = secret.slice(0, MASKED_IN_RESULTS)
  if (!text.includes(start)) return text
  const hideEnd = (piece: string, index: number, all: string[]): string => {
    const at = index < all.length - 1 ? piece.indexOf(start, piece.length - secret.length) : -1
    return at >= 0 && secret.startsWith(piece.slice(at)) ? piece.slice(0, at) + MASK : piece
  }
  return text.split(CUT).map(hideEnd).join(CUT)
}

/** Goes around the masks that are there, since a password may be a word of the mask. */
function hide(text: string, secret: string): string {
  if (!text.includes(secret)) return text
  const pieces = MASK.includes(secret) ? text.split(MASK) : [text]
  return pieces.map((piece) => piece.replaceAll(secret, MASK)).join(MASK)
}

export function createMasker(): Masker {
  const learnt = new Set<string>()
  /** Longest first, so that none is masked in part. `length` is that of the secret itself. */
  const spellings: { text: string; length: number }[] = []

  return {
    learn(value) {
      if (value.length < SHORTEST_SECRET || learnt.has(value)) return
      learnt.add(value)
      for (const text of spellingsOf(value)) spellings.push({ text, length: value.length })
      spellings.sort((a, b) => b.text.length - a.text.length)
    },
    begunIn(text) {
      const long = spellings.filter(({ length }) => length >= MASKED_IN_RESULTS)
      for (let size = Math.min(text.length, long[0]?.text.length ?? 0); size > 0; size--) {
        const end = text.slice(-size)
        if (long.some((secret) => secret.text.startsWith(end))) return size
      }
      return 0
    },
    mask(text, shortest = SHORTEST_SECRET) {
      let masked = text
      for (const secret of spellings) if (secret.length >= shortest) masked = hide(masked, secret.text)
      return masked.includes(CUT) ? spellings.reduce((rest, { text }) => hideBeforeCuts(rest, text), masked) : masked
    },
  }
}
