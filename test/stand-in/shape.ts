// The fields that a request may have. `satisfies Fields<…>` ties each list to the SDK's types.
import type Anthropic from '@anthropic-ai/sdk'
import { z } from 'zod'
import { refuse } from './errors.ts'

type Fields<T> = Record<keyof T, z.ZodType>

const matching = (pattern: RegExp) => z.string().regex(pattern, `String should match pattern '${pattern.source}'`)
const dictionary = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'Input should be a valid dictionary',
)

/** A string is short for one text block, so the other checks see blocks alone. */
const blocks = <T extends z.ZodType>(block: T) =>
  z.preprocess((value) => (typeof value === 'string' ? textBlocks(value) : value), z.array(block))
const textBlocks = (text: string) => (text === '' ? [] : [{ type: 'text', text }])

const cache_control = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }).nullish()
const callId = matching(/^[a-zA-Z0-9_-]+$/)
const citations = z.strictObject({ enabled: z.boolean().optional() }).nullish()
const urlSource = z.strictObject({ type: z.literal('url'), url: z.string() })
const fileSource = z.strictObject({ type: z.literal('file'), file_id: z.string() })

const text = z.strictObject({
  type: z.literal('text'),
  text: z.string().min(1, 'text content blocks must be non-empty'),
  citations: z.array(dictionary).nullish(),
  cache_control,
} satisfies Fields<Anthropic.TextBlockParam>)

const image = z.strictObject({
  type: z.literal('image'),
  source: z.discriminatedUnion('type', [
    z.strictObject({
      type: z.literal('base64'),
      media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
      data: z.string(),
    }),
    urlSource,
    fileSource,
  ]),
  transformations: z.strictObject({ oversized_image: z.enum(['downsize', 'error']).optional() }).nullish(),
  cache_control,
} satisfies Fields<Anthropic.ImageBlockParam>)

const document = z.strictObject({
  type: z.literal('document'),
  source: z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('base64'), media_type: z.literal('application/pdf'), data: z.string() }),
    z.strictObject({ type: z.literal('text'), media_type: z.literal('text/plain'), data: z.string() }),
    z.strictObject({ type: z.literal('content'), content: blocks(z.discriminatedUnion('type', [text, image])) }),
    urlSource,
    fileSource,
  ]),
  title: z.string().nullish(),
  context: z.string().nullish(),
  citations,
  cache_control,
} satisfies Fields<Anthropic.DocumentBlockParam>)

const searchResult = z.strictObject({
  type: z.literal('search_result'),
  source: z.string(),
  title: z.string(),
  content: z.array(text),
  citations,
  cache_control,
} satisfies Fields<Anthropic.SearchResultBlockParam>)

const toolReference = z.strictObject({
  type: z.literal('tool_reference'),
  tool_name: z.string(),
  cache_control,
} satisfies Fields<Anthropic.ToolReferenceBlockParam>)

const toolResult = z.strictObject({
  type: z.literal('tool_result'),
  tool_use_id: callId,
  content: blocks(z.discriminatedUnion('type', [text, image, document, searchResult, toolReference])).default([]),
  is_error: z.boolean().optional(),
  status: z.enum(['running', 'completed', 'failed']).optional(),
  toolset_name: z.string().nullish(),
  cache_control,
} satisfies Fields<Anthropic.ToolResultBlockParam>)

const toolUse = z.strictObject({
  type: z.literal('tool_use'),
  id: callId,
  name: z.string().min(1),
  input: dictionary,
  caller: z.strictObject({ type: z.string(), tool_id: z.string().optional() }).optional(),
  toolset_name: z.string().nullish(),
  cache_control,
} satisfies Fields<Anthropic.ToolUseBlockParam>)

const thinking = z.strictObject({
  type: z.literal('thinking'),
  thinking: z.string(),
  signature: z.string(),
} satisfies Fields<Anthropic.ThinkingBlockParam>)

const message = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('user'),
    content: blocks(z.discriminatedUnion('type', [text, image, document, searchResult, toolResult])),
  }),
  z.strictObject({
    role: z.literal('assistant'),
    content: blocks(z.discriminatedUnion('type', [text, thinking, toolUse])),
  }),
  z.strictObject({ role: z.literal('system'), content: blocks(text) }),
])

const tool = z.strictObject({
  type: z.literal('custom').nullish(),
  name: matching(/^[a-zA-Z0-9_-]{1,128}$/),
  description: z.string().optional(),
  input_schema: dictionary,
  input_examples: z.array(dictionary).optional(),
  allowed_callers: z.array(z.string()).optional(),
  defer_loading: z.boolean().optional(),
  eager_input_streaming: z.boolean().nullish(),
  strict: z.literal(false, 'strict mode supports only a subset of JSON Schema; leave it off for MCP tools').optional(),
  cache_control,
} satisfies Fields<Anthropic.Tool>)

const display = z.enum(['summarized', 'omitted']).nullish()
const sampling = z.never('sampling parameters are not supported for this model').optional()

const request = z.strictObject({
  ...({
    model: z.string(),
    max_tokens: z.int().min(1),
    stream: z.literal(true, 'the stand-in only streams'),
    system: blocks(text).default([]),
    tools: z.array(tool).default([]),
    messages: z.array(message).min(1, 'at least one message is required'),
    tool_choice: z
      .strictObject({
        type: z.enum(['auto', 'none'], 'forced tool use is not supported for this model'),
        disable_parallel_tool_use: z.boolean().optional(),
      })
      .optional(),
    thinking: z
      .discriminatedUnion('type', [
        z.strictObject({ type: z.literal('adaptive'), display }),
        z.strictObject({ type: z.literal('enabled'), budget_tokens: z.int().min(1024), display }),
        z.strictObject({ type: z.enum(['between_tools', 'disabled']) }),
      ])
      .optional(),
    output_config: z
      .strictObject({
        effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish(),
        format: dictionary.nullish(),
      } satisfies Fields<Anthropic.OutputConfig>)
      .optional(),
    cache_control,
    container: z.union([z.string(), dictionary]).nullish(),
    diagnostics: dictionary.nullish(),
    inference_geo: z.string().nullish(),
    metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
    service_tier: z.enum(['auto', 'standard_only']).optional(),
    speed: z.enum(['standard', 'fast']).nullish(),
    stop_sequences: z.array(z.string()).optional(),
    // The SDK sends the two that are omitted here as headers.
  } satisfies Fields<Omit<Anthropic.MessageCreateParams, 'user_profile_id' | 'workspace_id'>>),
  temperature: sampling,
  top_p: sampling,
  top_k: sampling,
})

export type Body = z.output<typeof request>
export type Tool = z.output<typeof tool>
export type ToolResult = z.output<typeof toolResult>
export type Part = Body['messages'][number]['content'][number] | z.output<typeof toolReference>

export function checkShape(json: unknown): Body {
  const result = request.safeParse(json)
  if (result.success) return result.data
  const issue = result.error.issues[0]!
  if (issue.code !== 'unrecognized_keys') refuse(`${taggedPath(json, issue.path)}: ${issue.message}`)
  refuse(`${taggedPath(json, [...issue.path, issue.keys[0]!])}: Extra inputs are not permitted`)
}

/** The API's paths name the member of each union that they pass through, as in `content.0.image.source.base64.data`. */
function taggedPath(json: unknown, path: PropertyKey[]): string {
  const steps: unknown[] = []
  let node = json as Record<PropertyKey, unknown> | undefined
  for (const [depth, key] of path.entries()) {
    const tag = depth === 2 && path[0] === 'tools' ? 'custom' : node?.type
    if (depth > 0 && key !== 'type' && typeof tag === 'string') steps.push(tag)
    steps.push(key)
    node = node?.[key] as typeof node
  }
  return steps.join('.') || 'body'
}
