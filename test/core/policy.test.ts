import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { join, normalize } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createLocator } from '../../src/main/approval/paths.ts'
import { decide } from '../../src/main/approval/policy.ts'
import { describeRule, narrowestRule } from '../../src/shared/rule-wording.ts'
import { createScratch } from '../support/scratch.ts'

const scratch = createScratch()
afterAll(scratch.remove)
const { root } = scratch
const work = join(root, 'work')
for (const folder of ['work/sub', 'work-old', 'other/deep']) mkdirSync(join(root, folder), { recursive: true })
symlinkSync(join(root, 'other/deep'), join(work, 'out'))
symlinkSync(join(work, 'sub'), join(root, 'other/in'))
symlinkSync(join(root, 'other/missing'), join(work, 'dangling'))
symlinkSync(join(work, 'missing'), join(root, 'other/dangling'))

const tool = {
  name: 't',
  inputSchema: { type: 'object', properties: { value: {} } },
  annotations: { readOnlyHint: true },
}
const binding = { config: 'c', tools: { t: 'd' } }
const rule = (effect, more = {}) => ({ id: effect, effect, server: 's', conditions: [], binding, ...more })
const effectOf = (rules, args = {}, more = {}) =>
  decide(
    { chatId: 'chat', server: 's', tool, args, configDigest: 'c', toolDigest: 'd', ...more },
    rules,
    createLocator(),
  ).effect

/** What an allow with this condition does, and what a deny with it does to a server that is otherwise allowed. */
function effectsOf(condition, value) {
  const conditions = [{ argument: 'value', ...condition }]
  const args = value === undefined ? {} : { value }
  return [
    effectOf([rule('allow', { conditions })], args),
    effectOf([rule('allow'), rule('deny', { conditions })], args),
  ]
}

test.each([
  ['$/work', 'allow', 'deny'],
  ['$/work/sub/new/file.txt', 'allow', 'deny'],
  [['$/work/a', '$/work/b'], 'allow', 'deny'],
  ['$/other/file', 'ask', 'allow'],
  ['$/work-old/file', 'ask', 'allow'],
  ['$/work/sub/../file', 'ask', 'deny'],
  ['$/work/../other/file', 'ask', 'ask'],
  ['$/other/../work/file', 'ask', 'deny'],
  ['$/work/out/file', 'ask', 'deny'],
  ['$/work/out/a/b/c/d/e/f/g', 'ask', 'deny'],
  ['$/other/in/a/b/c/d/e/f/g', 'ask', 'deny'],
  ['$/work/dangling', 'ask', 'deny'],
  ['$/other/in/file', 'ask', 'deny'],
  ['$/other/in/../file', 'ask', 'deny'],
  ['$/other/dangling', 'ask', 'ask'],
  ['$/work/%2e%2e/other', 'ask', 'deny'],
  ['$/work/sub\\..\\..\\other', 'ask', 'deny'],
  ['$/w*/file', 'ask', 'ask'],
  ['$/WORK/file', 'ask', 'ask'],
  ['/$/work/file', 'ask', 'deny'],
  ['$', 'ask', 'ask'],
  ['work/file', 'ask', 'ask'],
  ['~/file', 'ask', 'ask'],
  ['file://$/work/file', 'ask', 'ask'],
  [['$/work/a', '$/other/b'], 'ask', 'deny'],
  [[], 'ask', 'ask'],
  [{ path: '$/work/a' }, 'ask', 'ask'],
  [undefined, 'ask', 'ask'],
])('inside a folder: %j gives %s under an allow, and %s under a deny', (value, ...effects) => {
  const placed = value && JSON.parse(JSON.stringify(value).replaceAll('$', root))
  expect(effectsOf({ test: 'in-folder', folder: work }, placed)).toEqual(effects)
})

test.each([
  ['https://good.example/a?b=@c', 'allow', 'deny'],
  ['HTTP://GOOD.example', 'allow', 'deny'],
  ['https://other.example/good.example', 'ask', 'allow'],
  ['https://good.example.evil.example/', 'ask', 'ask'],
  ['https://good.example@evil.example/', 'ask', 'ask'],
  ['https://evil.example@good.example/', 'ask', 'deny'],
  ['https://good.example\\@evil.example/', 'ask', 'deny'],
  ['https://evil.example\\@good.example/', 'ask', 'ask'],
  ['https://good.example./', 'ask', 'deny'],
  ['https://good%2eexample/', 'ask', 'deny'],
  ['https://api.good.example/', 'ask', 'deny'],
  ['https://good.example:8443/', 'ask', 'deny'],
  ['file://good.example/etc', 'ask', 'deny'],
  ['good.example/a', 'ask', 'ask'],
  [['https://good.example', 'https://evil.example'], 'ask', 'deny'],
])('on a host: %j gives %s under an allow, and %s under a deny', (value, ...effects) => {
  expect(effectsOf({ test: 'on-host', host: 'good.example' }, value)).toEqual(effects)
})

test.each([
  [{ test: 'equals', value: false }, false, 'allow', 'deny'],
  [{ test: 'equals', value: false }, 'false', 'ask', 'ask'],
  [{ test: 'equals', value: { a: 1, b: 2 } }, { b: 2, a: 1 }, 'allow', 'deny'],
  [{ test: 'equals', value: 'main' }, ['main', 'dev'], 'ask', 'deny'],
  [{ test: 'equals', value: 'main' }, ' Main', 'ask', 'ask'],
  [{ test: 'equals', value: 'main' }, 'dev', 'ask', 'allow'],
  [{ test: 'equals', value: `${work}/sub` }, `${root}/other/in`, 'ask', 'ask'],
  [{ test: 'one-of', values: ['a', 'b'] }, ['b', 'a'], 'allow', 'deny'],
  [{ test: 'one-of', values: ['a', 'b'] }, ['a', 'c'], 'ask', 'deny'],
  [{ test: 'one-of', values: ['a', 'b'] }, 'c', 'ask', 'allow'],
])('%j on %j gives %s under an allow, and %s under a deny', (condition, value, ...effects) => {
  expect(effectsOf(condition, value)).toEqual(effects)
})

test('a path is allowed only if every reading of it is inside the folder, and passes a deny only if none is', () => {
  const step = fc.constantFrom('work', 'sub', 'out', 'other', 'in', 'deep', 'work-old', '..', '.', '')
  fc.assert(
    fc.property(fc.constantFrom(root, work, `${root}/other`), fc.array(step, { maxLength: 4 }), (start, steps) => {
      const path = [start, ...steps].join('/')
      const followed = [path, normalize(path)].filter(existsSync).map((each) => realpathSync.native(each))
      const inside = [normalize(path), ...followed].map((reading) => `${reading}/`.startsWith(`${work}/`))
      const [underAllow, underDeny] = effectsOf({ test: 'in-folder', folder: work }, path)
      if (inside.includes(false)) expect(underAllow).toBe('ask')
      if (inside.includes(true)) expect(underDeny).toBe('deny')
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('an address is allowed only if it leads to the host, and passes a deny only if it does not', () => {
  const unit = fc.constantFrom('good.example', 'other.example', '.', '/', '\\', '@', ':', '443', '?', '#', '\t', '%2f')
  fc.assert(
    fc.property(
      fc.constantFrom('https://', 'https:', ' HTTPS://'),
      fc.string({ unit, maxLength: 4 }),
      (start, rest) => {
        const [underAllow, underDeny] = effectsOf({ test: 'on-host', host: 'good.example' }, start + rest)
        if (URL.parse(start + rest)?.host === 'good.example') expect(underDeny).toBe('deny')
        else expect(underAllow).toBe('ask')
      },
    ),
    { seed: 1, numRuns: 2000 },
  )
})

test('deny beats ask and ask beats allow, in any order, and a claim to be read-only grants nothing', () => {
  const [allow, ask, deny] = [rule('allow'), rule('ask', { tool: 't' }), rule('deny', { binding: undefined })]
  const cases = [[], [allow], [allow, ask], [ask, allow], [deny, ask, allow], [allow, ask, deny]]
  expect(cases.map((rules) => effectOf(rules))).toEqual(['ask', 'allow', 'ask', 'ask', 'deny', 'deny'])
})

test.each([{ server: 'other' }, { tool: 'other' }, { chatId: 'other' }, { binding: undefined }])(
  'an allow with %j does not count',
  (more) => {
    expect(effectOf([rule('allow', more)])).toBe('ask')
  },
)

test('the narrowest rule covers its own call and no other', () => {
  const narrowest = narrowestRule('allow', 's', 't', { name: 'a.md', lines: 3 })
  expect(describeRule(narrowest)).toBe('Allow t on s when name is "a.md", lines is 3, and there is no other argument.')
  const calls = [
    { name: 'a.md', lines: 3 },
    { name: 'a.md' },
    { name: 'b.md', lines: 3 },
    { name: 'a.md', lines: 3, force: true },
  ]
  expect(calls.map((args) => effectOf([rule('allow', narrowest)], args))).toEqual(['allow', 'ask', 'ask', 'ask'])
})

test.each(['.', 'é一', '\u0301\u0316', '/a', '%', '/.. '])('a megabyte of %j is judged like any argument', (piece) => {
  const text = `${piece.repeat(2 ** 20 / piece.length)}a`
  expect(effectsOf({ test: 'on-host', host: 'good.example' }, `https://${text}`)[0]).toBe('ask')
  expect(effectsOf({ test: 'in-folder', folder: work }, `${work}/${text}`)).toEqual(['ask', 'deny'])
  expect(effectsOf({ test: 'equals', value: 'main' }, text)).toEqual(['ask', 'allow'])
})
