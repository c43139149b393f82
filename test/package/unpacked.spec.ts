import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listPackage } from '@electron/asar'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { execa } from 'execa'
import { manifest } from '../../bin/manifest.js'
import { FLAGS, windowVariables } from '../support/electron.ts'
import { ROOT } from '../support/scratch.ts'
import { expect, folderWithEnvFile, multiplyAndSave, recall, test } from './installed.ts'

const UNPACKED = join(ROOT, 'dist/linux-unpacked')

test('the app holds only built files and their licences, within 7 MB', () => {
  const archive = join(UNPACKED, 'resources/app.asar')
  expect(readdirSync(join(UNPACKED, 'resources'))).toEqual(['app.asar'])
  expect(statSync(archive).size).toBeLessThan(7_000_000)

  const files = listPackage(archive, { isPack: false })
  expect(files.filter((path) => !/^\/(out|bin|resources|LICENSE$|package\.json$)/.test(path))).toEqual([])
  expect(files.filter((path) => /node_modules|\/\.env|\.(map|tsx?)$/.test(path))).toEqual([])
  for (const part of ['main', 'renderer', 'servers']) expect(files).toContain(`/out/${part}/LICENSES.md`)
  expect(files).toContain('/out/renderer/LICENSES-worker.md')
})

test('the fuses are set', async () => {
  const [off, on] = ['0'.charCodeAt(0), '1'.charCodeAt(0)]
  expect(await getCurrentFuseWire(join(UNPACKED, 'gatehouse'))).toMatchObject({
    [FuseV1Options.RunAsNode]: on,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: off,
    [FuseV1Options.EnableNodeCliInspectArguments]: off,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: on,
    [FuseV1Options.OnlyLoadAppFromAsar]: on,
  })
})

test('it prints its version without a display, and says so if its runtime is the older one', async ({ scratch }) => {
  const options = { env: scratch.variables(), extendEnv: false }
  const { stdout, stderr } = await execa(join(UNPACKED, 'gatehouse'), ['--version', ...FLAGS], options)
  expect(stdout).toBe(manifest.version)
  expect(stderr.includes('an older runtime')).toBe(existsSync(join(UNPACKED, 'FALLBACK')))
})

test('it multiplies and saves with no Node on the path, and its servers still work after a move', async ({
  open,
  scratch,
  api,
}) => {
  const [before, after] = [join(scratch.root, 'app'), join(scratch.root, 'Moved app')]
  const args = [`--user-data-dir=${scratch.data}`, ...FLAGS]
  const env = { ...windowVariables(scratch, api), PATH: scratch.home, SHELL: '/bin/false' }
  const options = { env, cwd: folderWithEnvFile(scratch) }

  cpSync(UNPACKED, before, { recursive: true })
  const first = await open(join(before, 'gatehouse'), args, options)
  await multiplyAndSave(first, api, scratch.data)
  expect(await first.quit()).toMatchObject({ exitCode: 0 })
  expect(readFileSync(scratch.serversFile, 'utf8')).not.toContain(before)

  renameSync(before, after)
  await recall(await open(join(after, 'gatehouse'), args, options), api)
})
