// One HTTP request to an untrusted host: no redirect is followed, the answer has a size limit, and a failure says why.
import { rootCause } from '../../shared/text.ts'
import { MAX_MESSAGE_BYTES, NotSent, TOO_LARGE } from './link.ts'

/** Failures that come before the first byte of a request is written. */
const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|Connect Timeout|certificate|Proxy response|bad port/i
const UNTRUSTED = /self.signed certificate|unable to (verify|get).* certificate/i
const TRUST_ADVICE =
  "If it comes from your company's authority, add that to the system's certificates, and restart Gatehouse."

/** In an event stream, a blank line ends a message. */
function withSizeLimit(response: Response, onTooLarge?: () => void): Response {
  if (!response.body) return response
  const isStream = response.headers.get('content-type')?.includes('event-stream')
  let size = 0
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_MESSAGE_BYTES) {
        onTooLarge?.()
        throw new Error(TOO_LARGE)
      }
      if (isStream && /\n\r?\n/.test(Buffer.from(chunk).toString('latin1'))) size = 0
      controller.enqueue(chunk)
    },
  })
  return new Response(response.body.pipeThrough(limit), response)
}

export async function reach(
  fetch: typeof globalThis.fetch,
  url: URL,
  init: RequestInit,
  onTooLarge?: () => void,
): Promise<Response> {
  try {
    return withSizeLimit(await fetch(url, { ...init, redirect: 'manual' }), onTooLarge)
  } catch (error) {
    const cause = rootCause(error)
    if (UNTRUSTED.test(cause)) {
      throw new NotSent(`${url.host} has a certificate that this system does not trust: ${cause}. ${TRUST_ADVICE}`)
    }
    if (NEVER_CONNECTED.test(cause)) throw new NotSent(`${url.host} could not be reached: ${cause}`)
    throw new Error(`The request to ${url.host} failed: ${cause.trim()}`)
  }
}
