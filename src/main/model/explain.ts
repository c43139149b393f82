import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk'
import { rootCause, shorten } from '../../shared/text.ts'
import { ModelFailure, TAKES_NO_IMAGES } from './failure.ts'

const LONGEST_WAIT_MS = 10 * 60_000
const TOO_LONG = /prompt is too long|context (length|size|window|limit)|too (many|much) (images|media)/i
const PASSING_TYPES = ['overloaded_error', 'rate_limit_error', 'api_error', 'timeout_error']

function retryAfter(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? ''
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()
  return Number.isNaN(ms) ? undefined : Math.max(0, ms)
}

/** The endpoint's own words. A gateway in front of it may answer with a whole web page instead. */
function wordsOf({ apiMessage, message, status }: APIError): string {
  if (typeof apiMessage === 'string') return apiMessage
  if (!/<(!doctype|html)\b/i.test(message)) return message
  const title = /<title>([^<]+)/i.exec(message)?.[1]?.trim()
  return `a web page${title ? ` titled "${title}"` : ''} (${status})`
}

/** Says what went wrong with a request, and whether it can clear. */
export function explain(error: unknown, baseUrl: string): ModelFailure {
  if (error instanceof ModelFailure) return error
  if (error instanceof APIConnectionTimeoutError)
    return new ModelFailure(`${baseUrl} did not answer in time.`, { kind: 'retry', attempts: 2 }, 408)
  if (error instanceof APIConnectionError) {
    const cause = rootCause(error)
    const isLasting = /certificate|redirect|bad port/i.test(cause)
    return new ModelFailure(
      `The connection to ${baseUrl} failed: ${cause}.`,
      isLasting ? { kind: 'settings' } : { kind: 'retry', attempts: 2 },
    )
  }
  if (!(error instanceof APIError)) {
    return new ModelFailure(`The answer of ${baseUrl} could not be read: ${rootCause(error)}`, { kind: 'none' })
  }

  const { status, headers, type, errorCode, error: body } = error as APIError
  const said = shorten(wordsOf(error as APIError), 1000)
  const fail = (lead: string, remedy: ModelFailure['remedy']): ModelFailure =>
    new ModelFailure(`${lead}: ${said}`, remedy, status)
  if (TAKES_NO_IMAGES.test(said)) return fail('The API refused the request', { kind: 'mend', complaint: said })
  if (status === 401) return fail('The API key was refused', { kind: 'settings' })
  if (status === 403) return fail('This key may not do that', { kind: 'settings' })
  if (status === 404) return fail(`${baseUrl} does not know this model or address`, { kind: 'settings' })
  // Other endpoints say this with a 500, or within the stream.
  if (status === 413 || (status !== 429 && TOO_LONG.test(said)))
    return fail('The request is too long for the model', { kind: 'shorten' })
  if (status === 402 || /spend_limit/.test(`${errorCode} ${JSON.stringify(body)}`)) {
    return fail('The account has reached its spending limit', { kind: 'none' })
  }
  if (status === 400 || status === 422) return fail('The API refused the request', { kind: 'mend', complaint: said })

  const isPassing = status ? [408, 409, 429].includes(status) || status >= 500 : PASSING_TYPES.includes(type ?? '')
  const afterMs = retryAfter(headers)
  const lead =
    status === 429
      ? 'The rate limit was reached'
      : status === 529 || type === 'overloaded_error'
        ? 'The API is overloaded'
        : 'The API failed'
  if (afterMs && afterMs > LONGEST_WAIT_MS)
    return fail(`${lead}, for the next ${Math.ceil(afterMs / 60_000)} minutes`, { kind: 'none' })
  return fail(lead, isPassing ? { kind: 'retry', attempts: 5, afterMs } : { kind: 'none' })
}
