import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { z } from 'zod'
import { answer, READS, serve } from './serve.ts'

const inputSchema = { a: z.number().describe('The first number.'), b: z.number().describe('The second number.') }

function result(value: number): CallToolResult {
  if (!Number.isFinite(value)) throw new Error('The result is too large to represent.')
  // Doubles hold 15 decimal digits for sure. Beyond them lies noise, as in 0.1 + 0.2.
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER)
    return answer(String(Number.isInteger(value) ? value : Number(value.toPrecision(15))))
  return answer(`about ${value.toPrecision(15)}`)
}

await serve('math', (server) => {
  server.registerTool(
    'add',
    { description: 'Add two numbers and return their sum.', inputSchema, annotations: READS },
    ({ a, b }) => result(a + b),
  )
  server.registerTool(
    'multiply',
    { description: 'Multiply two numbers and return their product.', inputSchema, annotations: READS },
    ({ a, b }) => result(a * b),
  )
})
