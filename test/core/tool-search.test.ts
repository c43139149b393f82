import fc from 'fast-check'
import { expect, test } from 'vitest'
import { modelToolName } from '../../src/main/tools/names.ts'
import { createToolSearch } from '../../src/main/tools/search.ts'

const tool = (server, name, description, properties) => ({
  server,
  definition: { name, description, inputSchema: { type: 'object', properties } },
})

const tools = [
  tool('tracker', 'create_ticket', 'Creates a ticket.'),
  tool('desk', 'create_ticket', 'Creates a ticket.'),
  tool('desk', 'ticket_guide', 'Create ticket guide: how to create a ticket with create_ticket.'),
  tool('desk', 'search', 'Searches the help articles.'),
  tool('shop', 'listHTTPInvoices'),
  tool('shop', 'orders.refund', 'Pays money back on PayPal.'),
  tool('shop', 'find_customers', 'Finds customers.', { tier: { enum: ['platinum'] }, postcode: true }),
  tool('disk', 'delete_directory', 'Deletes a directory.'),
  tool('zh', 'a', '查询城市的天气预报'),
  tool('ja', 'b', 'カレンダーに予定を追加します'),
  tool('ru', 'c', 'Отправляет сообщения'),
  tool('fr', 'd', 'Prévisions météo'),
  tool('th', 'e', 'ค้นหาร้านอาหาร'),
]
const search = createToolSearch(tools)
const find = (query, limit = 1) => search(query, limit).map(({ server, definition }) => `${server}/${definition.name}`)

test.each([
  ['http invoice', 'shop/listHTTPInvoices'],
  ['refunding an order', 'shop/orders.refund'],
  ['paypal', 'shop/orders.refund'],
  ['platinum', 'shop/find_customers'],
  ['postcode', 'shop/find_customers'],
  ['remove folder', 'disk/delete_directory'],
  ['postcde', 'shop/find_customers'],
  ['new ticket in the tracker', 'tracker/create_ticket'],
  ['北京天气', 'zh/a'],
  ['カレンダーの予定', 'ja/b'],
  ['отправить сообщение', 'ru/c'],
  ['METEO', 'fr/d'],
  ['ร้านอาหาร', 'th/e'],
])('"%s" finds %s', (query, expected) => {
  expect(find(query)).toEqual([expected])
})

test('a tool named in the query comes first, whatever else the query says', () => {
  expect(find('ticket guide for `desk__create_ticket`.')).toEqual(['desk/create_ticket'])
  expect(find('ticket guide, create_ticket', 2).sort()).toEqual(['desk/create_ticket', 'tracker/create_ticket'])
  expect(find(`delete a directory ${modelToolName('shop', 'orders.refund')}`)).toEqual(['shop/orders.refund'])
})

test('a name that is a plain word wins only alone', () => {
  expect(find('search')).toEqual(['desk/search'])
  expect(find('search customers')).toEqual(['shop/find_customers'])
})

test('it gives the objects that it was given, up to the limit', () => {
  expect(search('directory', 5)[0]).toBe(tools[7])
  expect(search('ticket', 2)).toHaveLength(2)
})

test.each(['', '  ', 'the of', '(*[\\', 'zzzzzz', '__proto__ constructor', '\ud800', 'q'.repeat(100_000)])(
  'query %# matches nothing, and finds nothing',
  (query) => {
    expect(find(query)).toEqual([])
  },
)

test('a tool of any name and description is found first by the name that the model knows', () => {
  const text = fc.string({ unit: fc.oneof(fc.constantFrom('ticket', ' ', '_', '.'), fc.string({ unit: 'binary' })) })
  fc.assert(
    fc.property(text, text, text, (name, description, words) => {
      const odd = tool('odd', name, description)
      expect(createToolSearch([...tools, odd])(`${words} ${modelToolName('odd', name)}`, 1)).toEqual([odd])
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('a list of no tools can be searched', () => {
  expect(createToolSearch([])('anything', 5)).toEqual([])
})
