// The floor of starting servers. An order is a list of configs, and is done when each has listed its tools.
import { createInterface } from 'node:readline'
import { connect } from './mcp.ts'

for await (const order of createInterface({ input: process.stdin })) {
  await Promise.all(JSON.parse(order).map(connect))
  console.log('done')
}
