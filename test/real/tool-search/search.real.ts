import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { adaptSchema } from '../../../src/main/tools/schema.ts'
import { createToolSearch } from '../../../src/main/tools/search.ts'
import { HELD_OUT_REQUESTS, TUNING_REQUESTS } from './requests.ts'
import { installServers, listTools } from './servers.ts'

const idOf = ({ server, definition }) => `${server}/${definition.name}`
let folder
let tools

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'gatehouse-tool-search-'))
  await installServers(folder)
  tools = await listTools(folder)
}, 600_000)

afterAll(() => rm(folder, { recursive: true, force: true }))

test('every label names a tool that its server lists', () => {
  const listed = new Set(tools.map(idOf))
  const labels = Object.values({ ...TUNING_REQUESTS, ...HELD_OUT_REQUESTS }).flat()
  expect(labels.filter((label) => !listed.has(label))).toEqual([])
})

test.each([
  ['tuning', 95, TUNING_REQUESTS],
  // The goal is 95% here too. This floor only guards what has been reached.
  ['held-out', 90, HELD_OUT_REQUESTS],
])('of the %s requests, at least %d in 100 have a right tool among the first five', (name, percent, requests) => {
  const search = createToolSearch(tools)
  const queries = Object.keys(requests)
  const missedWithin = (limit) =>
    queries.filter((query) => !search(query, limit).some((tool) => requests[query].includes(idOf(tool))))

  const missed = missedWithin(5)
  const found = queries.length - missed.length
  const first = queries.length - missedWithin(1).length
  console.log(`${name}: ${tools.length} tools, ${queries.length} requests, ${found} in five, ${first} first`, {
    missed,
  })
  expect((100 * found) / queries.length).toBeGreaterThanOrEqual(percent)
})

test('every listed schema is adapted to one that compiles as draft 2020-12', () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false })
  for (const tool of tools) {
    expect(() => ajv.compile(adaptSchema(tool.definition.inputSchema).schema), idOf(tool)).not.toThrow()
  }
})
