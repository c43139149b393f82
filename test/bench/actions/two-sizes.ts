import { inTurn } from '../measure/samples.ts'
import { line } from '../report.ts'

export const LONGEST_BLOCK = { atMost: 50 }

/**
 * A benchmark of some actions at a usual size and at ten times that. `measure` takes the stand-in, a size and the round,
 * and gives each action's `{ ms, blockMs }` under its name.
 */
export const atTwoSizes = (usualSize, unit, measure) => async (api) => {
  const sizes = [usualSize, usualSize * 10]
  const [usual, tenfold] = await inTurn(
    3,
    sizes.map((size) => (round) => measure(api, size, round)),
  )
  const [few, many] = sizes.map((size) => size.toLocaleString('en'))
  return Object.keys(usual).flatMap((action) => [
    line(`${action}: ${many} ${unit} against ${few}`, 'ms', tenfold[action].ms, usual[action].ms, { times: 12 }),
    line(`  the main process's longest block at ${few}`, 'ms', usual[action].blockMs, undefined, LONGEST_BLOCK),
    line(`  and at ${many}`, 'ms', tenfold[action].blockMs),
  ])
}
