// From a .mcpb file to a server. Nothing is written before the user has seen the bundle and said yes.
import { randomBytes, randomUUID } from 'node:crypto'
import { chmod, rm } from 'node:fs/promises'
import { basename, join, posix } from 'node:path'
import type { BundlePreview, BundleValues } from '../../shared/bundles.ts'
import { stringsIn } from '../../shared/json.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { freeName, SECRET_REFERENCE } from '../../shared/servers.ts'
import { head, messageOf } from '../../shared/text.ts'
import { referenceTo } from '../config/secret-references.ts'
import type { Services } from '../services.ts'
import { readArchive } from './archive.ts'
import { type Bundle, configFor, folderInConfig } from './command.ts'
import { currentValues, findInstalled, type Installed, replacing, writeNote } from './installed.ts'
import { findLacks } from './lacks.ts'
import { readManifest, settingsOf, templateOf } from './manifest.ts'
import { checkValues, defaultValues, valuesOf } from './values.ts'

export interface Installer {
  preview(path: string): Promise<BundlePreview>
  /** The config that these values would give. */
  command(id: string, values: BundleValues): ServerConfig
  install(id: string, name: string, values: BundleValues): Promise<void>
}

interface Plan extends Bundle {
  id: string
  path: string
  digest: string
  installed?: Installed
  /** The references that the installed version's settings hold. No other stored secret can be named. */
  kept: string[]
  /** The name that Python has on this computer, where that is not the manifest's. */
  python?: string
}

/** Gives what stands for a secret in a config. */
type Refer = (value: string, key: string) => string
const placeholder: Refer = () => '${secret:new}'

const slug = (text: string): string =>
  text
    .toLowerCase()
    .replaceAll(/[^a-z\d.]+/g, '-')
    .replace(/^[.-]+/, '')
    .slice(0, 40)

export function createInstaller({ host, serverList, bundleFolders, vault, quitting }: Services): Installer {
  let latest: Plan | undefined
  let previewing = new AbortController()

  function planOf(id: string): Plan {
    if (latest?.id !== id) throw new Error('This preview is out of date. Open the bundle again.')
    return latest
  }

  function compose(plan: Plan, entered: BundleValues, refer: Refer): { config: ServerConfig; values: BundleValues } {
    const references = [...plan.kept]
    const values: BundleValues = {}
    const template = stringsIn(templateOf(plan.manifest)).join('\n')
    for (const setting of settingsOf(plan.manifest)) {
      // A secret that no config names would never leave the vault again.
      if (setting.sensitive && !template.includes(`\${user_config.${setting.key}}`)) continue
      values[setting.key] = valuesOf(setting, entered).map((value) => {
        if (!setting.sensitive || plan.kept.includes(value)) return value
        const reference = refer(value, setting.key)
        references.push(reference)
        return reference
      })
    }
    const own = configFor(plan, values, references, host.home)
    const config = { ...own, command: plan.python ?? own.command }
    return { config: plan.installed ? replacing(plan.installed, config) : config, values }
  }

  async function preview(path: string, signal: AbortSignal): Promise<BundlePreview> {
    const { manifest: source, files, size, digest } = await readArchive(path, signal)
    const manifest = readManifest(source)
    const { name, version, description, author, tools = [] } = manifest
    const title = manifest.display_name?.trim() || name
    const folder = `${slug(`${name}-${version}`)}-${randomBytes(4).toString('hex')}`
    const installed = findInstalled(name, serverList.entries(), bundleFolders.path)
    const settings = settingsOf(manifest)
    const before = installed ? currentValues(installed) : {}
    const earlier = Object.entries(before).filter(([key]) => settings.some((setting) => setting.key === key))
    const values = { ...defaultValues(manifest, host.home), ...Object.fromEntries(earlier) }
    const kept = earlier.flatMap(([, texts]) => texts.flatMap((text) => text.match(SECRET_REFERENCE) ?? []))

    const plan: Plan = { id: randomUUID(), path, digest, manifest, files, folder, installed, kept }
    const { config } = compose(plan, values, placeholder)
    const { lacks, command } = await findLacks(plan, config, host)
    signal.throwIfAborted()
    latest = { ...plan, python: command === config.command ? undefined : command }
    const taken = serverList.entries().map((entry) => entry.name)
    return {
      id: plan.id,
      title,
      version,
      description,
      author,
      tools,
      size,
      files: files.size,
      settings,
      values,
      lacks,
      name: installed?.entry.name ?? freeName(head(name, 90), taken),
      replaces: installed && {
        version: installed.version,
        author: installed.author,
        isNewer: installed.version.replace(/-.*/, '').localeCompare(version, 'en', { numeric: true }) > 0,
      },
    }
  }

  async function unpack(plan: Plan, target: string, command = ''): Promise<void> {
    const { digest } = await readArchive(plan.path, quitting, target)
    if (digest !== plan.digest) throw new Error('The file has changed since it was shown. Open it again.')
    // A zip made on Windows does not say which files may be run.
    const program = posix.relative(folderInConfig(plan.folder), command)
    if (plan.files.has(program)) await chmod(join(target, program), 0o755)
  }

  async function install(plan: Plan, name: string, entered: BundleValues): Promise<void> {
    const { installed, manifest, folder } = plan
    const target = join(bundleFolders.path, folder)
    const newSecrets: string[] = []
    const store: Refer = (value, key) => {
      const isNew = !vault.idOf(value, '')
      const reference = referenceTo(vault, value, key)
      if (isNew) newSecrets.push(reference.replace(SECRET_REFERENCE, '$1'))
      return reference
    }
    const release = bundleFolders.spare(folder)
    try {
      await unpack(plan, target, compose(plan, entered, placeholder).config.command)
      const { config, values } = compose(plan, entered, store)
      await writeNote(target, manifest, values)
      if (installed) serverList.update(installed.entry.name, installed.entry.revision, installed.entry.name, config)
      else serverList.add([{ name, config }])
    } catch (error) {
      newSecrets.forEach((id) => vault.delete(id))
      await Promise.allSettled([target, `${target}.json`].map((path) => rm(path, { recursive: true, force: true })))
      throw error
    } finally {
      await release()
    }
    const replaced = installed?.entry.config.bundle
    if (replaced) await bundleFolders.deleteUnused(replaced)
  }

  return {
    async preview(path) {
      previewing.abort()
      previewing = new AbortController()
      return preview(path, AbortSignal.any([previewing.signal, quitting])).catch((error: unknown) => {
        throw new Error(`${basename(path)} cannot be installed. ${messageOf(error)}`)
      })
    },
    command: (id, values) => compose(planOf(id), values, placeholder).config,
    async install(id, name, values) {
      const plan = planOf(id)
      checkValues(settingsOf(plan.manifest), values, plan.kept)
      // A second click must not unpack into the same folder.
      latest = undefined
      await install(plan, name, values).catch((error: unknown) => {
        latest ??= plan
        throw error
      })
    },
  }
}
