export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)

/** One after another. */
export async function repeat(count, take) {
  const samples = []
  for (let index = 0; index < count; index++) samples.push(await take(index))
  return samples
}

/** A sample is a number, a list of numbers, or an object of either. Gives the median, or an object of medians. */
function medians(samples) {
  const [first] = samples
  if (typeof first === 'number' || Array.isArray(first)) return median(samples.flat())
  return Object.fromEntries(Object.keys(first).map((key) => [key, medians(samples.map((sample) => sample[key]))]))
}

/** Samples each side once a round, in an order that flips, so that a change in the machine's load falls on all. */
export async function inTurn(rounds, sides) {
  const samples = sides.map(() => [])
  for (let round = 0; round < rounds; round++) {
    const order = [...sides.keys()]
    for (const side of round % 2 ? order.reverse() : order) samples[side].push(await sides[side](round))
  }
  return samples.map(medians)
}
