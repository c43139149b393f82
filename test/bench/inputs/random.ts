import { hash } from 'node:crypto'

/** The same name always gives the same numbers, by the Park–Miller generator. */
export function seeded(name) {
  let state = Number.parseInt(hash('sha256', name).slice(0, 7), 16) + 1
  const fraction = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1))
  return { fraction, between, pick: (choices) => choices[between(0, choices.length - 1)] }
}

export const list = (length, make) => Array.from({ length }, (_, index) => make(index))
