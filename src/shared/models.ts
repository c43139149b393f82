export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const
export type Effort = (typeof EFFORTS)[number]

export const DEFAULT_MODEL = 'claude-sonnet-5-6'
export const ANTHROPIC_URL = 'https://api.anthropic.com'

/** What a request to one model may hold. */
export interface ModelProfile {
  id: string
  name: string
  /** The model reported no capabilities, so it gets no caching, thinking, effort, PDFs or deferred tools. */
  plain: boolean
  thinking: boolean
  images: boolean
  pdfs: boolean
  efforts: Effort[]
  contextTokens: number
  outputTokens: number
}

export interface Usage {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
  /** An estimate in US dollars, or null where the price is unknown. */
  cost: number | null
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 }

export function inputTokens(usage: Omit<Usage, 'cost'>): number {
  return usage.input + usage.cacheRead + usage.cacheWrite
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  }
}
