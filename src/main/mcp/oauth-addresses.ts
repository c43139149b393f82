// Where a sign-in may lead. The SDK goes wherever the server points it.
import { lookup } from 'node:dns/promises'
import { BlockList } from 'node:net'
import { isLoopback } from '../../shared/servers.ts'
import type { RemoteLaunch } from '../config/launch.ts'

const PRIVATE = new BlockList()
for (const range of [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]) {
  const [network = '', prefix] = range.split('/')
  // `isIP` would take 6 ms to compile its pattern.
  PRIVATE.addSubnet(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4')
}

async function isPrivate({ hostname }: URL): Promise<boolean> {
  // Behind a proxy, a public name may not resolve here.
  const addresses = await lookup(hostname.replaceAll(/^\[|\]$/g, ''), { all: true }).catch(() => [])
  return addresses.some(({ address, family }) => PRIVATE.check(address, family === 6 ? 'ipv6' : 'ipv4'))
}

export async function checkSignInAddress(target: URL, server: RemoteLaunch): Promise<void> {
  if (target.origin === server.url.origin && server.maySendSecrets) return
  if (target.protocol !== 'https:' && !(target.protocol === 'http:' && isLoopback(target))) {
    throw new Error(
      `Its sign-in leads to ${target.protocol}//${target.host}, which is not https, and was not followed.`,
    )
  }
  if ((await isPrivate(target)) && !(await isPrivate(server.url))) {
    throw new Error(
      `It is a public server, but its sign-in leads to the private address ${target.host}. It was not followed.`,
    )
  }
}
