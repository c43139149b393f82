// Changes the machine while it runs: it installs the deb and adds a user, and removes both afterwards.
import { randomBytes } from 'node:crypto'
import { chownSync, copyFileSync, existsSync, globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { windowVariables } from '../support/electron.ts'
import { ROOT } from '../support/scratch.ts'
import { expect, multiplyAndSave, recall, test } from './installed.ts'

const COMMAND = '/usr/bin/gatehouse'
const [DEB] = globSync(join(ROOT, 'dist/*.deb'))
const apt = (...args) => execa('apt-get', ['-y', ...args], { env: { DEBIAN_FRONTEND: 'noninteractive' } })
let user

test.beforeAll(async () => {
  if (process.getuid() !== 0) {
    throw new Error('Installing the deb needs root. To leave it out: npm run test:package -- --grep-invert deb.spec')
  }
  if (existsSync(COMMAND)) throw new Error('Gatehouse is installed on this machine, and this test would remove it.')

  const name = `gatehouse-test-${randomBytes(4).toString('hex')}`
  await execa('useradd', ['--create-home', name])
  const [, , uid, gid, , home] = (await execa('getent', ['passwd', name])).stdout.split(':')
  user = { name, home, uid: Number(uid), gid: Number(gid) }
})

test.afterAll(async () => {
  if (!user) return
  if (existsSync(COMMAND)) await apt('purge', 'gatehouse')
  await execa('userdel', ['--force', '--remove', user.name])
})

function asUser({ home, uid, gid }, variables) {
  const XAUTHORITY = join(home, '.Xauthority')
  copyFileSync(variables.XAUTHORITY, XAUTHORITY)
  chownSync(XAUTHORITY, uid, gid)
  return { uid, gid, cwd: home, env: { ...variables, HOME: home, XAUTHORITY } }
}

async function rendererStatus({ browser }) {
  const session = await browser.newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  return readFileSync(`/proc/${processInfo.find(({ type }) => type === 'renderer').id}/status`, 'utf8')
}

test('it installs with apt, runs sandboxed for an ordinary user, and leaves their data when purged', async ({
  open,
  scratch,
  api,
}) => {
  await apt('update')
  await apt('install', DEB)
  expect(readFileSync('/usr/share/applications/gatehouse.desktop', 'utf8')).toContain('MimeType=application/x-mcpb')
  expect(readFileSync('/usr/share/mime/globs2', 'utf8')).toContain('application/x-mcpb:*.mcpb')
  expect(statSync('/opt/gatehouse/chrome-sandbox')).toMatchObject({ uid: 0, mode: 0o104755 })

  const options = asUser(user, windowVariables(scratch, api))
  const data = join(user.home, '.config/Gatehouse')
  const first = await open(COMMAND, [], options)
  await multiplyAndSave(first, api, data)
  const status = await rendererStatus(first)
  expect(status).toMatch(new RegExp(`^Uid:\\t${user.uid}\\t`, 'm'))
  expect(status, 'a filter on system calls').toMatch(/^Seccomp:\t2$/m)
  expect(status, 'a process namespace of its own').toMatch(/^NSpid:\t\d+\t\d+/m)
  expect(await first.quit()).toMatchObject({ exitCode: 0 })

  await apt('purge', 'gatehouse')
  expect(['/opt/gatehouse', '/usr/share/applications/gatehouse.desktop'].filter(existsSync)).toEqual([])

  // Without user namespaces, as on Ubuntu 24.04, the sandbox depends on the setuid helper.
  await apt('install', DEB)
  const second = await open(COMMAND, ['--disable-namespace-sandbox'], options)
  await recall(second, api)
  expect(await rendererStatus(second)).toMatch(/^NSpid:\t\d+\t\d+/m)
})
