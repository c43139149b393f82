// Runs the required client scenarios of the official suite, or those whose names hold the first argument.
import { readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { parse } from 'yaml'
import { createScratch, ROOT } from '../support/scratch.ts'

const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance')
/** The suite measures this one's pause against the clock, so it runs alone, and again if a busy machine made it late. */
const TIMED = 'sse-retry'
const TIMED_TRIES = 3

const scenarios = ['2026-07-28', '2025-11-25']
  .flatMap((revision) => {
    const { client } = parse(readFileSync(join(SUITE, `requirements/${revision}.yaml`), 'utf8'))
    return client.map((name) => ({ revision, name }))
  })
  .filter(({ name }) => name.includes(process.argv[2] ?? ''))
const scratch = createScratch()
const counts = { passed: 0, failed: 0 }

async function run({ revision, name }, tries = 1) {
  const { failed, all } = await execa(
    process.execPath,
    [
      ['--import', import.meta.resolve('./loopback-only.ts'), join(SUITE, 'dist/index.js'), 'client'],
      // The suite splits the command at spaces, and hands it to a shell.
      ['--command', `"${process.execPath}" driver.ts`],
      // Without --force, a scenario that is skipped would count as passed.
      ['--scenario', name, '--spec-version', revision, '--force', '--timeout', '120000'],
    ].flat(),
    {
      cwd: import.meta.dirname,
      env: { ...scratch.variables(), NODE_COMPILE_CACHE: join(scratch.root, 'compiled') },
      extendEnv: false,
      all: true,
      reject: false,
    },
  )
  if (failed && name === TIMED && tries < TIMED_TRIES) return run({ revision, name }, tries + 1)
  counts[failed ? 'failed' : 'passed']++
  console.log(
    `${failed ? '✗' : '✓'} ${revision} ${name}${tries > 1 ? ` (try ${tries})` : ''}${failed ? `\n${all}` : ''}`,
  )
}

async function runAll(queue, width) {
  const work = async () => {
    while (queue.length > 0) await run(queue.shift())
  }
  await Promise.all(Array.from({ length: width }, work))
}

const { timed = [], others = [] } = Object.groupBy(scenarios, ({ name }) => (name === TIMED ? 'timed' : 'others'))
await runAll(others, availableParallelism())
await runAll(timed, 1)
scratch.remove()
console.log(`${counts.passed} passed, ${counts.failed} failed`)
process.exitCode = counts.failed > 0 || counts.passed === 0 ? 1 : 0
