// What is noted beside an installed bundle's folder, so that its next version can take its place and its settings.
import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import type { BundleValues } from '../../shared/bundles.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { holdsReference } from '../../shared/servers.ts'
import type { ServerEntry } from '../config/server-list.ts'
import { type Manifest, templateOf } from './manifest.ts'

const texts = z.record(z.string(), z.string())
const noteSchema = z.object({
  name: z.string(),
  version: z.string(),
  author: z.string(),
  /** The manifest's variables, before they were filled in. */
  env: texts,
  /** Secrets appear as references. */
  values: z.record(z.string(), z.array(z.string())),
})

export type Installed = z.infer<typeof noteSchema> & { entry: ServerEntry }

export function writeNote(folderPath: string, manifest: Manifest, values: BundleValues): Promise<void> {
  const { name, version, author } = manifest
  const note = { name, version, author: author.name, env: templateOf(manifest).env, values }
  return writeFileAtomic(`${folderPath}.json`, JSON.stringify(note), { mode: 0o600 })
}

export function findInstalled(name: string, entries: ServerEntry[], bundlesPath: string): Installed | undefined {
  const noteOf = (entry: ServerEntry): Installed[] => {
    try {
      const path = join(bundlesPath, `${basename(entry.config.bundle ?? '')}.json`)
      return [{ ...noteSchema.parse(JSON.parse(readFileSync(path, 'utf8'))), entry }]
    } catch {
      // Without its note, it is a server like any other.
      return []
    }
  }
  return entries
    .filter(({ config }) => config.bundle)
    .flatMap(noteOf)
    .find((installed) => installed.name === name)
}

/** The settings as they are now: one that fills a variable may have been changed since, in the server's form. */
export function currentValues({ values, env, entry }: Installed): BundleValues {
  const edits = Object.entries(env).flatMap(([name, template]) => {
    const [, key] = /^\$\{user_config\.([^}]+)\}$/.exec(template) ?? []
    const now = entry.config.env?.[name]
    return key && now !== undefined && now !== values[key]?.join(',') ? [[key, [now]] as [string, string[]]] : []
  })
  const isInUse = (text: string): boolean => !holdsReference(text) || JSON.stringify(entry.config).includes(text)
  const noted = Object.entries(values).map(([key, texts]) => [key, texts.filter(isInUse)] as [string, string[]])
  return Object.fromEntries([...noted, ...edits])
}

/** The new command, with all that the user set on the old server: its switches, limits and variables of their own. */
export function replacing({ env: manifestEnv, entry }: Installed, config: ServerConfig): ServerConfig {
  const { args: _args, env = {}, ...choices } = entry.config
  const added = Object.entries(env).filter(([name]) => !Object.hasOwn(manifestEnv, name) && name !== 'GATEHOUSE_BUNDLE')
  return { ...choices, ...config, env: { ...Object.fromEntries(added), ...config.env } }
}
