// The floor of a round trip: a loop that calls whatever the model asks for, and checks and keeps nothing.
// An order holds a server's config and the first request of a turn.
import { createInterface } from 'node:readline'
import { connect } from './mcp.ts'
import { streamEvents } from './messages.cjs'

async function nextCall(request) {
  let call
  let json = ''
  await streamEvents(request, ({ content_block: block, delta }) => {
    if (block?.type === 'tool_use') call = block
    json += delta?.partial_json ?? ''
  })
  return call && { type: 'tool_use', id: call.id, name: call.name, input: JSON.parse(json) }
}

let ask
for await (const order of createInterface({ input: process.stdin })) {
  const { server, request } = JSON.parse(order)
  ask ??= await connect(server)
  for (let call; (call = await nextCall(request));) {
    const { content } = await ask('tools/call', { name: call.name.split('__')[1], arguments: call.input })
    request.messages.push(
      { role: 'assistant', content: [call] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content }] },
    )
  }
  console.log('done')
}
