export function isBundleFile(path: string): boolean {
  return path.toLowerCase().endsWith('.mcpb')
}

/** What is entered for each setting, as text. Only a setting that takes several has more than one. */
export type BundleValues = Record<string, string[]>

export interface BundleSetting {
  key: string
  type: 'string' | 'number' | 'boolean' | 'directory' | 'file'
  title: string
  description?: string
  required?: boolean
  multiple?: boolean
  sensitive?: boolean
  min?: number
  max?: number
}

/** A bundle that was checked and is not yet installed. Its texts are its maker's claims. */
export interface BundlePreview {
  id: string
  title: string
  version: string
  description?: string
  author: { name: string; email?: string; url?: string }
  tools: { name: string; description?: string }[]
  size: number
  files: number
  settings: BundleSetting[]
  /** The defaults, or what the installed version has. A secret appears as its reference. */
  values: BundleValues
  /** What it needs to run, and this computer or the bundle itself does not have. */
  lacks: string[]
  /** The name that its server would get. */
  name: string
  replaces?: { version: string; author: string; isNewer: boolean }
}
