import type Anthropic from '@anthropic-ai/sdk'
import { notFound } from './errors.ts'

export type Models = Anthropic.ModelInfo[] | 'none'

// Smaller than the default list, so that a client which reads only the first page is found out.
const MAX_PAGE_SIZE = 3

/** A model with every capability. `{ capabilities: null }` makes one that takes only the plain subset. */
export function model(id: string, overrides: Partial<Anthropic.ModelInfo> = {}): Anthropic.ModelInfo {
  const yes = (): Anthropic.CapabilitySupport => ({ supported: true })
  return {
    type: 'model',
    id,
    display_name: id,
    line: null,
    lifecycle: 'active',
    created_at: '2026-10-01T00:00:00Z',
    deprecated_at: null,
    retires_at: null,
    max_input_tokens: 1_000_000,
    max_tokens: 128_000,
    capabilities: {
      async_tools: yes(),
      batch: yes(),
      citations: yes(),
      code_execution: yes(),
      context_management: {
        supported: true,
        clear_thinking_20251015: yes(),
        clear_tool_uses_20250919: yes(),
        compact_20260112: yes(),
      },
      effort: { supported: true, low: yes(), medium: yes(), high: yes(), xhigh: yes(), max: yes() },
      image_input: yes(),
      pdf_input: yes(),
      server_tools: { supported: true, code_execution: yes(), web_search: yes() },
      structured_outputs: yes(),
      thinking: { supported: true, types: { adaptive: yes(), between_tools: yes(), disabled: yes(), enabled: yes() } },
    },
    ...overrides,
  }
}

export const defaultModels = [
  model('claude-opus-5-6', { display_name: 'Claude Opus 5.6', line: 'opus' }),
  model('claude-fable-5-2', { display_name: 'Claude Fable 5.2', line: 'fable' }),
  model('claude-haiku-5-5', { display_name: 'Claude Haiku 5.5', line: 'haiku' }),
  model('claude-sonnet-5-6', { display_name: 'Claude Sonnet 5.6', line: 'sonnet' }),
]

export function findModel(models: Models, id: string): Anthropic.ModelInfo {
  if (models === 'none') return model(id, { capabilities: null, max_input_tokens: null, max_tokens: null })
  return models.find((candidate) => candidate.id === id) ?? notFound(`model: ${id}`)
}

export function pageOfModels(models: Anthropic.ModelInfo[], query: URLSearchParams): object {
  const start = models.findIndex(({ id }) => id === query.get('after_id')) + 1
  const end = start + Math.min(Number(query.get('limit') ?? MAX_PAGE_SIZE), MAX_PAGE_SIZE)
  const data = models.slice(start, end)
  return { data, has_more: end < models.length, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null }
}
