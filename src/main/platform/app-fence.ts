// A content policy does not govern WebRTC or preconnects. Both follow the proxy, though, so from
// the first app on, the window's proxy is a listener that hangs up, and only the accepted domains go around it.
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { session, type WebContents } from 'electron'
import { routeBy } from './network.ts'

/** Without a port, a rule would stand for every port of its host. */
function bypassRule(origin: string): string {
  const host = origin.replace(/^\w+:\/\//, '')
  return /:\d+$/.test(host) ? host : `${host}:${/^(https|wss):/.test(origin) ? 443 : 80}`
}

/** Gives the way to say which origins can be reached. */
export async function fenceNetwork(webContents: WebContents): Promise<(origins: string[]) => Promise<void>> {
  const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(deadEnd.unref(), 'listening')
  const proxyRules = `127.0.0.1:${(deadEnd.address() as AddressInfo).port}`
  // Requests to the model and to servers still follow the system's proxy.
  routeBy(session.fromPartition('system-proxy'))
  webContents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')

  const windowSession = webContents.session
  // The first rule ends the exception that Chromium makes for this computer.
  return (origins) =>
    windowSession.setProxy({ proxyRules, proxyBypassRules: ['<-loopback>', ...origins.map(bypassRule)].join(',') })
}
