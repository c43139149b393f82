import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { setUp } from '../support/setup.ts'
import { DOWNLOAD_VARIABLES, program } from './programs.ts'

const ownServer = (sdk) => ['--from', sdk, 'python', join(import.meta.dirname, 'python-server.py')]

test.each([
  [['mcp-server-git'], 'git_status', (home) => ({ repo_path: home }), 'new.txt'],
  [
    ['mcp-server-time'],
    'convert_time',
    () => ({ source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Tokyo' }),
    'T21:00:00+09:00',
  ],
  [ownServer('mcp>=1,<2'), 'shout', () => ({ text: 'é', times: 2 }), '1 ÉÉ'],
  [ownServer('mcp>=2,<3'), 'shout', () => ({ text: 'é', times: null }), '2 É'],
])('uvx %j answers %s', async (args, tool, argsFor, answer) => {
  const { api, open, scratch } = await setUp()
  execFileSync('git', ['init', '--quiet', scratch.home])
  scratch.write(join(scratch.home, 'new.txt'), '')
  const app = await open({ py: { command: await program('uvx', 'uv'), args, env: DOWNLOAD_VARIABLES } })
  await expect.poll(async () => (await app.server('py')).state).not.toBe('starting')
  expect((await app.server('py')).error).toBeUndefined()
  expect((await app.request('server.facts', { server: 'py' })).setAside).toEqual([])

  api.script(reply(call(`py__${tool}`, argsFor(scratch.home))), reply('Done.'))
  await app.turn()
  expect(toolResults(api.requests[1])).toMatchObject([{ is_error: false, text: expect.stringContaining(answer) }])
})
