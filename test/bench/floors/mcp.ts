// The least that an MCP client does, over a pipe or HTTP.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'

function overPipe({ command, args }) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] })
  const lines = createInterface({ input: child.stdout })
  return async (message) => {
    child.stdin.write(`${JSON.stringify(message)}\n`)
    return message.id && JSON.parse((await once(lines, 'line'))[0])
  }
}

function overHttp({ url }) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
  return async (message) => {
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(message) })
    return message.id && response.json()
  }
}

/** Shakes hands and lists the tools. Gives the way to make further requests, one at a time. */
export async function connect(config) {
  const exchange = config.url ? overHttp(config) : overPipe(config)
  let id = 0
  async function request(method, params?) {
    const { result, error } = await exchange({ jsonrpc: '2.0', id: ++id, method, params })
    if (error) throw new Error(error.message)
    return result
  }
  const clientInfo = { name: 'floor', version: '1.0.0' }
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })
  await exchange({ jsonrpc: '2.0', method: 'notifications/initialized' })
  await request('tools/list')
  return request
}
