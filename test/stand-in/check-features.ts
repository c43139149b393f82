// What depends on the model: its limits, and the features that it lists.
import type Anthropic from '@anthropic-ai/sdk'
import { refuse } from './errors.ts'
import type { Body } from './shape.ts'
import type { Placed } from './walk.ts'

const MAX_CACHE_MARKERS = 4
const MAX_PLAIN_TOOL_NAME = 64

export function checkFeatures(body: Body, blocks: Placed[], model: Anthropic.ModelInfo): void {
  if (body.max_tokens > (model.max_tokens ?? Infinity)) {
    refuse(
      `max_tokens: ${body.max_tokens} > ${model.max_tokens}, ` +
        `which is the maximum allowed number of output tokens for ${model.id}`,
    )
  }
  if (model.capabilities) checkCapabilities(body, blocks, model.capabilities)
  else checkPlainSubset(body, blocks)

  const markable = [body, ...body.tools, ...blocks.map(({ block }) => block)]
  const markers = markable.filter((item) => 'cache_control' in item && item.cache_control).length
  if (markers > MAX_CACHE_MARKERS) {
    refuse(`A maximum of ${MAX_CACHE_MARKERS} blocks with cache_control may be provided. Found ${markers}.`)
  }
}

function checkCapabilities(body: Body, blocks: Placed[], can: Anthropic.ModelCapabilities): void {
  const { thinking } = body
  if (thinking && !can.thinking.types[thinking.type].supported) unsupported(`thinking.type.${thinking.type}`)
  if (thinking && thinking.type !== 'disabled' && !can.thinking.supported) unsupported('thinking')
  if (thinking?.type === 'enabled' && thinking.budget_tokens >= body.max_tokens) {
    refuse('`max_tokens` must be greater than `thinking.budget_tokens`.')
  }
  const effort = body.output_config?.effort
  if (effort && !(can.effort.supported && can.effort[effort]?.supported)) unsupported(`output_config.effort.${effort}`)
  for (const { block, path } of blocks) {
    const isPdf = block.type === 'document' && block.source.type === 'base64'
    if (isPdf && !can.pdf_input.supported) unsupported(`${path}.document`)
    if (block.type === 'image' && !can.image_input.supported) unsupported(`${path}.image`)
  }
}

/** Other endpoints that speak this API can be relied on for text, images and ordinary tools alone. */
function checkPlainSubset(body: Body, blocks: Placed[]): void {
  for (const field of ['cache_control', 'thinking', 'output_config']) if (field in body) unsupported(field)
  for (const [index, tool] of body.tools.entries()) {
    const path = `tools.${index}.custom`
    for (const field of ['cache_control', 'defer_loading']) if (field in tool) unsupported(`${path}.${field}`)
    if (tool.name.length > MAX_PLAIN_TOOL_NAME) {
      refuse(`${path}.name: String should have at most ${MAX_PLAIN_TOOL_NAME} characters`)
    }
  }
  for (const { block, path } of blocks) {
    if (!['text', 'image', 'tool_use', 'tool_result'].includes(block.type)) unsupported(`${path}.${block.type}`)
    if ('cache_control' in block) unsupported(`${path}.${block.type}.cache_control`)
  }
}

function unsupported(path: string): never {
  refuse(`${path}: not supported for this model`)
}
