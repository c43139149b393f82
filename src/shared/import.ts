import type { ServerConfig } from './server-config.ts'

/** A value that another host would ask for. Configs refer to it as `${input:ID}`. */
export interface ImportInput {
  id: string
  label: string
  secret: boolean
  options?: string[]
  default?: string
}

export interface ImportedServer {
  name: string
  config: ServerConfig
  /** What was not carried over, and why. */
  notes: string[]
}

export interface ParsedConfig {
  servers: ImportedServer[]
  skipped: { name: string; reason: string }[]
  inputs: ImportInput[]
}

/** Another host's config file, found on this computer. */
export interface FoundConfig {
  host: string
  path: string
}

/** What the user sees before anything is added. Its secrets are masked. */
export interface ImportPreview extends ParsedConfig {
  id: string
}
