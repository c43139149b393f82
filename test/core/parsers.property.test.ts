// The small readers and writers, each against a second way of saying what it must do.
import { join } from 'node:path'
import fc from 'fast-check'
import { stringify as toToml } from 'smol-toml'
import { expect, onTestFinished, test } from 'vitest'
import { stringify as toYaml } from 'yaml'
import { configFor } from '../../src/main/bundles/command.ts'
import { createDeltaMask } from '../../src/main/chat/delta-mask.ts'
import { parseConfig } from '../../src/main/config/formats/parse.ts'
import { createMasker } from '../../src/main/config/masker.ts'
import { readShellVariables } from '../../src/main/config/shell-variables.ts'
import { expand } from '../../src/main/config/variables.ts'
import { createAssembler } from '../../src/main/model/assembler.ts'
import { conditionText, readCondition } from '../../src/renderer/approval/condition-text.ts'
import { toConfig, toValues } from '../../src/renderer/servers/form-values.ts'
import { fieldsOf, readForm, textFor } from '../../src/renderer/ui/schema-form.ts'
import { joinCommandLine } from '../../src/shared/command-line.ts'
import { MASK } from '../../src/shared/text.ts'
import { MANIFEST } from '../support/bundles.ts'
import { createScratch } from '../support/scratch.ts'

const RUNS = { seed: 1, numRuns: 500 }
const made = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 })
/** As it arrives over the wire, so with no negative zero. */
const json = fc.json({ maxDepth: 2 }).map((text) => JSON.parse(text))

test('a server is imported alike from JSON, TOML, YAML, a README and an "mcp add" line', () => {
  const text = made('a', 'é', ' ', '"', "'", '\\', '#', ':', '=', '-', '3.10', 'null', '*', '[', '${A}')
  const config = fc.record({
    command: fc.constant('run'),
    args: fc.array(text, { minLength: 1 }),
    env: fc.record({ A: text.map((value) => value.trim()) }),
  })
  fc.assert(
    fc.property(config, (a) => {
      const file = { mcpServers: { a } }
      const sources = [
        JSON.stringify(file),
        toToml(file),
        toYaml(file),
        `Add this to your settings.\n\`\`\`json\n"a": ${JSON.stringify(a, null, 2)}\n\`\`\``,
        joinCommandLine(['claude', 'mcp', 'add', 'a', '-e', `A=${a.env.A}`, '--', a.command, ...a.args]),
      ]
      const imported = sources.map((source) => parseConfig(source, { home: '/home/zoe' }).servers[0]?.config)
      expect(imported).toEqual(sources.map(() => a))
    }),
    RUNS,
  )
})

test('each variable is expanded once, and the text around it stays', () => {
  const variables = { SET: '${OTHER}$&', EMPTY: '', OTHER: 'other' }
  const scope = { variables, secret: () => '${SET}', isModelKey: () => false, learnSecret() {} }
  const piece = fc.constantFrom(
    ...['a', '$', '$SET', '}', ':-', ' ~', '${}', '${1}'].map((plain) => [plain, plain]),
    ['${SET}', variables.SET],
    ['${env:SET:-no}', variables.SET],
    ['${EMPTY}', ''],
    ['${EMPTY:-a b}', 'a b'],
    ['${UNSET:-}', ''],
    ['${UNSET:-<${OTHER}>}', '<other>'],
    ['${secret:A-1}', '${SET}'],
  )
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const [written, meant] = [0, 1].map((side) => pieces.map((pair) => pair[side]).join(''))
      expect(expand(written, scope)).toBe(meant)
    }),
    RUNS,
  )
})

const secret = made('a', '"', '\\', '/', '%', '$&', 'é', ' ').map((odd) => `<made${odd}-up-value>`)
const around = made('x', ' ', '<', '<made', '…')

test('a secret is masked as it is, in JSON and in an address, and nothing else is', () => {
  const spell = fc.constantFrom(String, (text) => JSON.stringify(text).slice(1, -1), encodeURIComponent)
  fc.assert(
    fc.property(secret, spell, around, around, (value, spelt, before, after) => {
      const { learn, mask } = createMasker()
      learn(value)
      expect(mask(before + spelt(value) + after)).toBe(before + MASK + after)
    }),
    RUNS,
  )
})

test('however a stream is cut, no more than the first three characters of a secret show', () => {
  fc.assert(
    fc.property(secret, made('x', ' '), fc.integer({ min: 1, max: 40 }), (value, words, size) => {
      const masker = createMasker()
      masker.learn(value)
      const maskDelta = createDeltaMask({ mask: masker.mask, secretBegun: masker.begunIn })
      const pieces = `${words}${value}${words}.`.match(new RegExp(`.{1,${size}}`, 'g'))
      const shown = pieces.map((text) => maskDelta({ index: 0, kind: 'text', text }).text).join('')
      expect(['', '<', '<m', '<ma'].map((start) => `${words}${start}${MASK}${words}.`)).toContain(shown)
    }),
    RUNS,
  )
})

test("a condition's box gives the condition back", () => {
  const value = fc.oneof(json, made('5', 'true', '"', ' ', '\n', '\r', 'a'))
  const condition = fc.oneof(
    fc.record({ test: fc.constant('equals'), value }),
    fc.record({ test: fc.constant('one-of'), values: fc.array(value) }),
  )
  fc.assert(
    fc.property(condition, (given) => {
      expect(readCondition('a', given.test, conditionText(given))).toEqual({ argument: 'a', ...given })
    }),
    RUNS,
  )
})

test('arguments that are typed again as the form shows them stay the same', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer(), fc.array(json))), (values) => {
      const schema = { required: Object.keys(values) }
      const typed = fieldsOf(schema, values).map((field) => [field.name, textFor(field, values, {})])
      expect(readForm(schema, values, Object.fromEntries(typed))).toEqual(values)
    }),
    RUNS,
  )
})

test("saving a server's form untouched changes nothing", () => {
  const text = made('a', ' ', '"', "'", '\\', '=', '\n', '${A}')
  const config = fc.record({
    command: text.filter(Boolean),
    args: fc.array(text),
    env: fc.record({ A: text, TOKEN: text }),
  })
  fc.assert(
    fc.property(config, (given) => {
      expect(toConfig(toValues('a', given), given)).toMatchObject(given)
    }),
    RUNS,
  )
})

test("a bundle's settings are filled in whole, and its manifest can spell no other variable", () => {
  const plain = made('a', ' ', '$&', '}').map((text) => [`-${text}`, () => `-${text}`])
  const piece = fc.oneof(plain, fc.constant(['${user_config.greeting}', String]), fc.constant(['${HOME}', () => '/h']))
  const argsFor = (arg, greeting) => {
    const server = { ...MANIFEST.server, mcp_config: { command: 'run', args: [`=${arg}`] } }
    const bundle = { manifest: { ...MANIFEST, server }, files: new Set(), folder: 'f' }
    return configFor(bundle, { greeting: [greeting] }, [], '/h').args
  }
  fc.assert(
    fc.property(
      fc.array(piece),
      made('b', '$&', '"', '\\').map((odd) => `a ${odd}.`),
      (pieces, greeting) => {
        const arg = pieces.map(([written]) => written).join('')
        expect(argsFor(arg, greeting)).toEqual([`=${pieces.map(([, meant]) => meant(greeting)).join('')}`])
        expect(() => argsFor(`${arg}$\${user_config.greeting}`, `{${greeting}}`)).toThrow('may not use')
      },
    ),
    RUNS,
  )
})

test("a login shell's variables arrive whole, whatever its profile prints", async () => {
  const scratch = createScratch()
  onTestFinished(scratch.remove)
  const text = made('a', 'é', '=', '\n', ' ', '"', '\\', '$A', 'B=1')
  await fc.assert(
    fc.asyncProperty(text, text, async (value, banner) => {
      scratch.write(join(scratch.home, '.profile'), `printf %s '${banner}'\nexport A='${value}'\n`)
      const { A, B } = await readShellVariables(scratch.variables())
      expect([A, B]).toEqual([value, undefined])
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('a reply is the same however its stream is cut, and one that breaks off holds no call', () => {
  const sizes = fc.integer({ min: 1, max: 9 })
  fc.assert(
    fc.property(
      made('a', '😀', '\n'),
      fc.dictionary(fc.string(), made('é', '😀', '"')),
      sizes,
      fc.nat(),
      (text, input, size, cut) => {
        const deltas = (index, type, key, whole) =>
          (whole.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []).map((piece) => ({
            type: 'content_block_delta',
            index,
            delta: { type, [key]: piece },
          }))
        const call = { type: 'tool_use', id: 'one', name: 'a' }
        const events = [
          { type: 'content_block_start', index: 0, content_block: { type: 'text' } },
          ...deltas(0, 'text_delta', 'text', text),
          { type: 'content_block_start', index: 1, content_block: call },
          ...deltas(1, 'input_json_delta', 'partial_json', JSON.stringify(input)),
          { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
          { type: 'message_stop' },
        ]
        const contentOf = (taken) => {
          const assembler = createAssembler('any')
          for (const event of taken) assembler.take(event)
          return assembler.reply().content
        }
        expect(contentOf(events)).toEqual([
          { type: 'text', text },
          { ...call, input },
        ])
        expect(contentOf(events.slice(0, cut % events.length)).map(({ type }) => type)).not.toContain('tool_use')
      },
    ),
    RUNS,
  )
})
