import fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinCommandLine, splitCommandLine } from '../../src/shared/command-line.ts'

test.each([
  ['npx -y some-server', ['npx', '-y', 'some-server']],
  ['  $ uvx  server\n', ['uvx', 'server']],
  ['docker run \\\n  -i \\ \r\n  image', ['docker', 'run', '-i', 'image']],
  ['docker run `\r\n  -i ^\r\n  image', ['docker', 'run', '-i', 'image']],
  ['"C:\\A B\\x.exe" C:\\notes\\ "D:\\My Notes\\"', ['C:\\A B\\x.exe', 'C:\\notes\\', 'D:\\My Notes\\']],
  ['run --dir=${DIR:-a b}/c ""', ['run', '--dir=${DIR:-a b}/c', '']],
  [`run '{"a": "b c"}' KEY=value`, ['run', '{"a": "b c"}', 'KEY=value']],
  ['', ['']],
])('splits %j', (line, [command, ...args]) => {
  expect(splitCommandLine(line)).toEqual({ command, args, env: {} })
})

test('leading assignments become the environment', () => {
  expect(splitCommandLine('$ A=1 B="x y" \\\n C= D=${E:-f g} node server.js F=2')).toEqual({
    command: 'node',
    args: ['server.js', 'F=2'],
    env: { A: '1', B: 'x y', C: '', D: '${E:-f g}' },
  })
})

test('joining quotes only what needs it', () => {
  expect(joinCommandLine(['npx', '--a=b', '${HOME}/x', 'My Notes', '{"a":1}', ''])).toBe(
    `npx --a=b \${HOME}/x "My Notes" '{"a":1}' ""`,
  )
})

test('splitting gives joined words back', () => {
  const unit = fc.constantFrom('a', 'é', ' ', '\n', '"', "'", '\\', '$', '${', '}', '=', '`', '^', '\u00a0')
  const words = fc.array(fc.string({ unit, maxLength: 5 }), { minLength: 1 })
  fc.assert(
    fc.property(words, ([command, ...args]) => {
      expect(splitCommandLine(joinCommandLine([command, ...args]))).toEqual({ command, args, env: {} })
    }),
    { seed: 1, numRuns: 3000 },
  )
})
