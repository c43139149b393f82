import { expect, test } from 'vitest'
import { previewOfArguments } from '../../src/renderer/ui/format.ts'

test.each([
  [{ a: 17, b: null }, '17, null'],
  [{ entities: [{ name: 'shop', notes: ['one\ntwo'] }] }, 'shop, one two'],
  [{ list: Array.from({ length: 1000 }, (_, n) => n) }, '0, 1, 2, 3, 4, 5, 6, 7'],
  [{ path: '/home/ana/shop/cart.js' }, '/home/ana/shop/cart.js'],
  [{ paths: ['/home/ana/My Projects/shop/src/cart.js'] }, '…/src/cart.js'],
  [{ path: '~/My Projects/customers/shop/src/' }, '…/shop/src/'],
  [{ path: 'C:\\Users\\Ana\\Projects\\shop\\src\\cart.js' }, '…\\src\\cart.js'],
  [{ url: 'https://tracker.example/shop/issues/12' }, 'https://tracker.example/shop/issues/12'],
  [{ code: '/* one/two, three/four, five/six */' }, '/* one/two, three/four, five/six */'],
])('the row of a call with %j shows %s', (args, preview) => {
  expect(previewOfArguments(args)).toBe(preview)
})
