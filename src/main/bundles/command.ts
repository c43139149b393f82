// Turns a manifest and its settings into a server's config.
import { posix } from 'node:path'
import type { BundleValues } from '../../shared/bundles.ts'
import { stringsIn } from '../../shared/json.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { shorten } from '../../shared/text.ts'
import { NODE_COMMAND } from '../config/built-in.ts'
import { readEntry } from '../config/formats/entry.ts'
import { type Manifest, settingsOf, templateOf } from './manifest.ts'
import { systemVariables, valuesOf, VARIABLE } from './values.ts'

export interface Bundle {
  manifest: Manifest
  /** The paths of its files. */
  files: Set<string>
  /** Its folder's name. Each install gets a new one. */
  folder: string
}

/** As a config spells it, so that the data folder can be moved. */
export const folderInConfig = (folder: string): string => `\${dataFolder}/bundles/${folder}`

/**
 * A config's variables are expanded when its server starts, so any that came from the manifest could read a stored
 * secret or the user's environment. The finished config is checked, since pieces can be joined to spell one.
 */
function refuseOtherVariables(config: ServerConfig, references: string[]): void {
  const own = ['${dataFolder}', ...references]
  const other = stringsIn(config)
    .flatMap((text) => text.match(/\$\{[^}]*\}?/g) ?? [])
    .find((variable) => !own.includes(variable))
  if (other) throw new Error(`Its command would hold ${shorten(other, 80)}, a variable that a bundle may not use.`)
}

/** In `values`, secrets are references already, and `references` lists them. */
export function configFor(bundle: Bundle, values: BundleValues, references: string[], home: string): ServerConfig {
  const { manifest, files, folder } = bundle
  const root = folderInConfig(folder)
  const variables = new Map([
    ...[...systemVariables(home)].map(([name, value]): [string, string[]] => [name, [value]]),
    ['__dirname', [root]],
    ...settingsOf(manifest).map((one): [string, string[]] => [`user_config.${one.key}`, valuesOf(one, values)]),
  ])
  const fill = (text: string): string =>
    text.replaceAll(VARIABLE, (all, name: string) => variables.get(name)?.join(',') ?? all)
  /** A variable that stands alone gives one text for each of its values, and none if it is unset. */
  const spread = (text: string): string[] => variables.get(/^\$\{(.*)\}$/.exec(text)?.[1] ?? '') ?? [fill(text)]
  // The server does not run in its own folder: from there, every relative argument would point into the data folder.
  const located = (text: string): string =>
    files.has(posix.normalize(text)) ? `\${__dirname}/${posix.normalize(text)}` : text

  const template = templateOf(manifest)
  const command = /^node(\.exe)?$/.test(template.command) ? NODE_COMMAND : fill(located(template.command))
  const args = template.args.map(located).flatMap(spread)
  const env = Object.fromEntries(
    Object.entries(template.env).flatMap(([name, text]) => (spread(text).length > 0 ? [[name, fill(text)]] : [])),
  )
  // Grants end when the command changes, so it must differ from version to version.
  if (!stringsIn([command, args, env]).some((text) => text.includes(root))) env.GATEHOUSE_BUNDLE = root

  const { config } = readEntry({ command, args, env, bundle: folder })
  refuseOtherVariables(config, references)
  return config
}
