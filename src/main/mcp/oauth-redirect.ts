import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** A loopback address to which the browser comes back, once. */
export interface Redirect extends Disposable {
  url: string
  state: string
  received: Promise<URLSearchParams>
}

export async function listenForRedirect(port: number): Promise<Redirect> {
  const state = randomUUID()
  const received = Promise.withResolvers<URLSearchParams>()
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1')
    const isOurs = url?.pathname === '/callback' && url.searchParams.get('state') === state
    response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' })
    response.end(
      isOurs ? 'You can close this tab and go back to Gatehouse.' : 'This is not the sign-in that Gatehouse began.',
    )
    if (isOurs) received.resolve(url.searchParams)
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`
  return { url, state, received: received.promise, [Symbol.dispose]: () => void server.close() }
}
