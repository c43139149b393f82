import { inputTokens, type Usage } from '../../shared/models.ts'

interface Price {
  input: number
  output: number
  cacheRead: number
  /** Everything costs `times` as much when the input is longer than `above` tokens. */
  longInput?: { above: number; times: number }
}

/** US dollars for a million tokens, as of January 2027. The Models API gives no prices. */
const PRICES = new Map<string, Price>([
  ['claude-sonnet-5-6', { input: 2, output: 10, cacheRead: 0.1 }],
  ['claude-opus-5-6', { input: 4, output: 20, cacheRead: 0.2 }],
  ['claude-fable-5-2', { input: 8, output: 40, cacheRead: 0.2 }],
  ['claude-haiku-5-5', { input: 0.1, output: 0.5, cacheRead: 0.01, longInput: { above: 100_000, times: 5 } }],
])
const CACHE_WRITE_TIMES = 1.25

export function withCost(model: string, tokens: Omit<Usage, 'cost'>): Usage {
  const price = PRICES.get(model)
  if (!price) return { ...tokens, cost: null }
  const times = price.longInput && inputTokens(tokens) > price.longInput.above ? price.longInput.times : 1
  const input = (tokens.input + tokens.cacheWrite * CACHE_WRITE_TIMES) * price.input
  return {
    ...tokens,
    cost: ((input + tokens.cacheRead * price.cacheRead + tokens.output * price.output) * times) / 1e6,
  }
}
