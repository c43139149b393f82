import type { ModelInfo } from '@anthropic-ai/sdk/resources/models'
import { EFFORTS, type ModelProfile } from '../../shared/models.ts'

const USUAL_OUTPUT_TOKENS = 8192
const MAX_OUTPUT_TOKENS = 64_000

/** Other endpoints leave out whatever they like, so nothing but the id is relied on. */
export type ListedModel = Pick<ModelInfo, 'id'> & Partial<ModelInfo>

export function toProfile(model: ListedModel, assumedContext: number): ModelProfile {
  const can = model.capabilities?.thinking ? model.capabilities : undefined
  const contextTokens = model.max_input_tokens || assumedContext
  return {
    id: model.id,
    name: model.display_name ?? model.id,
    plain: !can,
    thinking: can?.thinking.types?.adaptive?.supported ?? false,
    images: can?.image_input?.supported ?? true,
    pdfs: can?.pdf_input?.supported ?? false,
    efforts: EFFORTS.filter((effort) => can?.effort?.[effort]?.supported),
    contextTokens,
    outputTokens: Math.min(model.max_tokens || USUAL_OUTPUT_TOKENS, MAX_OUTPUT_TOKENS, Math.floor(contextTokens / 4)),
  }
}
