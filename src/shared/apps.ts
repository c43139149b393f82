import type { JsonObject } from './json.ts'

export const APP_SCHEME = 'mcp-app'

/** The origins that an app may reach, by what it wants of them. */
export type AppDomains = Record<'connectDomains' | 'resourceDomains' | 'frameDomains', string[]>

export function originsIn(domains: AppDomains): string[] {
  return [...new Set(Object.values(domains).flat())].sort()
}

/** A tool's interface, ready to be shown. Later requests name it by its id alone. */
export interface OpenedApp {
  id: string
  server: string
  /** What it declares. */
  domains: AppDomains
  /** How many of its declarations were no plain web address, and were left out. */
  ignored: number
  /** The user has accepted these domains before, or there are none. */
  isAccepted: boolean
  args: JsonObject
  result: JsonObject
  hostVersion: string
}

export interface AppCallAnswer {
  result: JsonObject
  /** The user has turned one of the app's calls down, so it may not ask again until they let it. */
  isSilenced: boolean
}
