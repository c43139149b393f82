// Turns what a server wants to know into what the user is asked.
import { type ElicitRequestParams, type ElicitResult, isSpecType, ProtocolError } from '@modelcontextprotocol/client'
import { isObject } from '../../shared/json.ts'
import type { ElicitationRequest } from '../../shared/pending.ts'

const INVALID_PARAMS = -32_602

export const notOffered = (method: string): string =>
  `Gatehouse does not offer ${method}.${/^(sampling|roots)\//.test(method) ? ' Sampling and roots are deprecated.' : ''}`

/** The SDK refuses such a form too, but with pages of its validator's output. */
export function checkFields(params: unknown): void {
  const schema = isObject(params) ? params.requestedSchema : undefined
  const fields = Object.entries(isObject(schema) && isObject(schema.properties) ? schema.properties : {})
  const broken = fields.find(([, field]) => !isSpecType.PrimitiveSchemaDefinition(field))
  if (!broken) return
  throw new ProtocolError(
    INVALID_PARAMS,
    `The server's form cannot be shown: "${broken[0]}" is no valid text, number, boolean or choice field.`,
  )
}

function toRequest(params: ElicitRequestParams): ElicitationRequest {
  const { message } = params
  if (params.mode === 'url') {
    const url = URL.parse(params.url)
    if (url && /^https?:$/.test(url.protocol)) return { kind: 'elicitation', message, url: url.href }
    throw new ProtocolError(INVALID_PARAMS, 'Only an http or https address can be opened for the user.')
  }
  const schema = params.requestedSchema
  const missing = schema.required?.find((name) => !Object.hasOwn(schema.properties, name))
  if (missing === undefined) return { kind: 'elicitation', message, schema }
  throw new ProtocolError(
    INVALID_PARAMS,
    `The server's form cannot be filled in: it requires "${missing}", and has no such field.`,
  )
}

/** `resends` says that the answer has the call sent again, which must wait until the user is done in the browser. */
export async function putToUser(
  params: ElicitRequestParams,
  resends: boolean,
  ask: (request: ElicitationRequest) => Promise<ElicitResult>,
): Promise<ElicitResult> {
  const request = toRequest(params)
  const { action, content } = await ask(request)
  if (action !== 'accept') return { action }
  if ('schema' in request) return { action, content: content ?? {} }
  if (!resends) return { action }
  const message = `Continue when you have finished on ${new URL(request.url).host}.`
  return { action: (await ask({ kind: 'elicitation', message, schema: { type: 'object', properties: {} } })).action }
}
