// What an app declares of the network, and the content policy that holds it to that.
import type { AppDomains } from '../../shared/apps.ts'
import { isObject } from '../../shared/json.ts'

export const NO_DOMAINS: AppDomains = { connectDomains: [], resourceDomains: [], frameDomains: [] }

/** Of each kind. Nobody reads a longer list before accepting it. */
const MAX_DOMAINS = 20
/** Nothing that matches can end a directive, be a keyword, or stand for every host or a whole top-level domain. */
const DECLARATION =
  /^(?:(?<scheme>https?|wss?):\/\/)?(?<wildcard>\*\.(?=[\w-]+\.[a-z]))?(?<host>[a-z\d-]+(?:\.[a-z\d-]+)*(?::\d{1,5})?)(?:\/[\w./-]*)?$/i

function originOf(declared: unknown): string | undefined {
  if (typeof declared !== 'string' || declared.length > 300) return undefined
  const { scheme = 'https', wildcard = '', host } = DECLARATION.exec(declared)?.groups ?? {}
  // Parsing spells out a disguised address, such as 2130706433 for 127.0.0.1.
  const url = host ? URL.parse(`${scheme}://${host}`) : null
  return url ? `${url.protocol}//${wildcard}${url.host}` : undefined
}

export function readDomains(csp: unknown): { domains: AppDomains; ignored: number } {
  let ignored = 0
  function read(kind: keyof AppDomains): string[] {
    const declared: unknown[] = isObject(csp) && Array.isArray(csp[kind]) ? csp[kind] : []
    const origins = declared.slice(0, MAX_DOMAINS).flatMap((entry) => originOf(entry) ?? [])
    ignored += declared.length - origins.length
    return [...new Set(origins)]
  }
  const domains = {
    connectDomains: read('connectDomains'),
    resourceDomains: read('resourceDomains'),
    frameDomains: read('frameDomains'),
  }
  return { domains, ignored }
}

export function contentPolicy({ connectDomains, resourceDomains, frameDomains }: AppDomains): string {
  const resources = ['data:', 'blob:', ...resourceDomains]
  const directives = {
    // Without `allow-same-origin`, the page has an origin that equals no other, and no storage.
    sandbox: ['allow-scripts', 'allow-forms'],
    'default-src': ["'none'"],
    // All of its code is the server's anyway: the policy limits where it reaches, not what it runs.
    'script-src': ["'unsafe-inline'", "'unsafe-eval'", ...resources],
    'style-src': ["'unsafe-inline'", ...resources],
    'img-src': resources,
    'font-src': resources,
    'media-src': resources,
    'connect-src': ['data:', 'blob:', ...connectDomains],
    'worker-src': ['data:', 'blob:'],
    'frame-src': frameDomains.length > 0 ? frameDomains : ["'none'"],
    'form-action': ["'none'"],
    'base-uri': ["'none'"],
  }
  return Object.entries(directives)
    .map(([name, values]) => `${name} ${values.join(' ')}`)
    .join('; ')
}

export function isAmong(origins: string[], address: string): boolean {
  const url = URL.parse(address)
  if (!url) return false
  return origins.some((origin) => {
    const [scheme, parent] = origin.split('*')
    return parent ? `${url.protocol}//` === scheme && url.host.endsWith(parent) : url.origin === origin
  })
}
