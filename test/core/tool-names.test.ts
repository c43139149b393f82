import fc from 'fast-check'
import { expect, test } from 'vitest'
import { modelToolName } from '../../src/main/tools/names.ts'

const VALID = /^[a-zA-Z0-9_-]{1,64}$/

test('a usual tool is SERVER__TOOL', () => {
  expect(modelToolName('docs', 'read_doc')).toBe('docs__read_doc')
  expect(modelToolName('my_db-2', '_get__rows')).toBe('my_db-2___get__rows')
  expect(modelToolName('s', 'x'.repeat(61))).toBe(`s__${'x'.repeat(61)}`)
})

test('a.b, a_b and long names that differ only at their end each get a valid name of their own', () => {
  const names = ['a.b', 'a_b', 'a b', `${'x'.repeat(127)}1`, `${'x'.repeat(127)}2`].map((t) => modelToolName('s', t))
  expect(new Set(names).size).toBe(5)
  for (const name of names) expect(name).toMatch(VALID)
})

test('an alias is readable and stays the same, since stored chats hold it', () => {
  expect(modelToolName('Café API', 'orders.list')).toBe('Cafe_API__orders_list--0a209d85d6')
  expect(modelToolName('文件', '读取')).toMatch(/^server__tool--/)
  expect(modelToolName('s'.repeat(100), 'read')).toContain('__read')
})

test('pairs that join to the same text get different names', () => {
  expect(modelToolName('a__b', 'c')).not.toBe(modelToolName('a', 'b__c'))
  expect(modelToolName('a_', 'b')).not.toBe(modelToolName('a', '_b'))
})

test('a tool cannot take the alias of another by naming itself so', () => {
  const alias = modelToolName('a.b', 'send')
  expect(modelToolName(...alias.split('__'))).not.toBe(alias)
})

test('any pairs get valid names, and different pairs different ones', () => {
  const text = fc.oneof(
    fc.string({ unit: fc.constantFrom('a', '_', '.', '\ud800', '\udc00'), maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 128, size: 'max' }),
  )
  const distinctPairs = fc.uniqueArray(fc.tuple(text, text), { selector: JSON.stringify, minLength: 50 })
  fc.assert(
    fc.property(distinctPairs, (pairs) => {
      const names = pairs.map(([server, tool]) => modelToolName(server, tool))
      expect(names.filter((name) => !VALID.test(name))).toEqual([])
      expect(new Set(names).size).toBe(pairs.length)
    }),
    { seed: 1, numRuns: 40 },
  )
})
