import { Ajv2020 } from 'ajv/dist/2020.js'
import { refuse } from './errors.ts'
import type { Tool } from './shape.ts'
import type { Placed } from './walk.ts'

const PROPERTY_KEY = /^[a-zA-Z0-9_.-]{1,64}$/

// Called directly, because `validateSchema` would follow a schema's own `$schema` to another draft.
const isDraft2020 = new Ajv2020().getSchema('https://json-schema.org/draft/2020-12/schema')!
const validSchemas = new Set<string>()

export function checkTools(tools: Tool[], blocks: Placed[]): void {
  const names = new Set<string>()
  for (const [index, tool] of tools.entries()) {
    if (names.has(tool.name)) refuse('tools: Tool names must be unique.')
    names.add(tool.name)
    checkSchema(tool.input_schema, `tools.${index}.custom.input_schema`)
    if (tool.defer_loading && tool.cache_control) {
      refuse(`tools.${index}.custom: Tools with defer_loading=true cannot have cache_control set.`)
    }
  }
  if (tools.length > 0 && tools.every((tool) => tool.defer_loading)) {
    refuse('At least one tool must have defer_loading=false. All tools cannot be deferred.')
  }
  for (const { block, path } of blocks) {
    if (block.type === 'tool_reference' && !names.has(block.tool_name)) {
      refuse(`${path}: Tool reference '${block.tool_name}' not found in available tools`)
    }
  }
}

function checkSchema(schema: Record<string, unknown>, path: string): void {
  const json = JSON.stringify(schema)
  if (validSchemas.has(json)) return
  if (schema.type !== 'object') refuse(`${path}.type: Input should be 'object'`)
  if (['oneOf', 'allOf', 'anyOf'].some((keyword) => keyword in schema)) {
    refuse(`${path}: input_schema does not support oneOf, allOf, or anyOf at the top level`)
  }
  if (Object.keys(schema.properties ?? {}).some((key) => !PROPERTY_KEY.test(key))) {
    refuse(`${path}.properties: Property keys should match pattern '${PROPERTY_KEY.source}'`)
  }
  if (!isDraft2020(schema)) refuse(`${path}: JSON schema is invalid. It must match JSON Schema draft 2020-12.`)
  validSchemas.add(json)
}
