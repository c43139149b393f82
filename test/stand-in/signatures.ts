// A signature is `DEPTH.PREVIOUS.SEAL`: how many thinking blocks came before it in the request that produced it, the
// seal of the last of those, and a digest of both with the conversation and the block's text. So it needs no state.
import { hash } from 'node:crypto'
import { refuse } from './errors.ts'
import type { Turn } from './walk.ts'

export const INVALID_SIGNATURE = 'Invalid `signature` in `thinking` block.'

/** The thinking blocks so far: their number, and the seal of the last. */
export type Chain = { depth: number; previous: string }

function seal(context: string, { depth, previous }: Chain, text: string): string {
  return hash('sha256', `${context}.${depth}.${previous}.${text}`, 'base64url')
}

/** Returns the signature, and adds the block to the chain. */
export function sign(context: string, chain: Chain, text: string): string {
  const sealed = seal(context, chain, text)
  const signature = `${chain.depth}.${chain.previous}.${sealed}`
  chain.depth += 1
  chain.previous = sealed
  return signature
}

export function checkSignatures(turns: Turn[], contexts: string[]): Chain {
  const chain: Chain = { depth: 0, previous: '' }
  for (const [index, turn] of turns.entries()) {
    for (const { block, path } of turn.blocks) {
      if (block.type !== 'thinking') continue
      const [depth, previous = '', sealed] = block.signature.split('.')
      if (!sealed) refuse(`${path}: ${INVALID_SIGNATURE}`)
      const signed = { depth: Number(depth), previous }
      const changed = sealed !== seal(contexts[index]!, signed, block.thinking)
      const followsGap = chain.depth > 0 && chain.previous !== signed.previous
      const followsOnePutBack = chain.depth > signed.depth
      if (changed || followsGap || followsOnePutBack) {
        refuse(`${path}: ${INVALID_SIGNATURE} The block is bound to a different conversation.`)
      }
      chain.depth += 1
      chain.previous = sealed
    }
  }
  return chain
}
