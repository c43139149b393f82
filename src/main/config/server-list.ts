import { existsSync, unwatchFile, watchFile } from 'node:fs'
import writeFileAtomic from 'write-file-atomic'
import type { ServerConfig } from '../../shared/server-config.ts'
import { messageOf } from '../../shared/text.ts'
import { BUNDLED_SERVERS } from './built-in.ts'
import { digest } from './digest.ts'
import { readEntry } from './formats/entry.ts'
import { readConfigText } from './formats/text.ts'
import { hideSecrets, replaceReferences, secretIds } from './secret-references.ts'
import { entriesIn, withNewServers, withRawEntry, withServer, withServerRenamed } from './servers-file.ts'
import type { Store } from './store.ts'
import type { Vault } from './vault.ts'

export interface ServerEntry {
  name: string
  config: ServerConfig
  revision: string
  /** It was added or changed on disk while the app ran, and the user has not confirmed it. */
  held: boolean
  /** Why the entry is no usable server. */
  problem?: string
}

export interface ServerList {
  entries(): ServerEntry[]
  /** Why the file cannot be read. The entries are then the last good ones, and nothing is saved. */
  problem(): string | undefined
  add(servers: { name: string; config: ServerConfig }[]): void
  /** `revision` is the one that the user saw. Saving does not confirm a held server. */
  update(name: string, revision: string, newName: string, config: ServerConfig): void
  confirm(name: string, revision: string): void
  /** Gives the way to undo it. */
  remove(name: string): () => void
  /** Moves the secrets that stand in the file to the vault, where that is durable. */
  moveSecrets(): void
  close(): void
}

interface ServerListOptions {
  path: string
  vault: Vault
  state: Store<{ heldServers?: string[] }>
  onChange: () => void
}

const POLL_MS = 1000

export function createServerList({ path, vault, state, onChange }: ServerListOptions): ServerList {
  let text: string | undefined
  let entries: ServerEntry[] = []
  let problem: string | undefined
  /** The revision of each server that the user is known to want. */
  const accepted = new Map<string, string>()
  /** Secrets that stand in the file itself. They are written back until the vault holds them durably. */
  const inFile = new Set<string>()
  /** Secrets of servers that were edited or removed in the app. Those that stay unused go when it closes. */
  const released = new Set<string>()

  function toEntry(name: string, raw: unknown): Omit<ServerEntry, 'held'> {
    try {
      const written = readEntry(raw).config
      const config = hideSecrets(written, vault)
      for (const id of secretIds(config)) if (!secretIds(written).includes(id)) inFile.add(id)
      return { name, config, revision: digest(config) }
    } catch (error) {
      return { name, config: {}, revision: digest(messageOf(error)), problem: messageOf(error) }
    }
  }

  /** Takes in a new text. `trusts` says which of its servers the user is known to want as they are. */
  function adopt(newText: string, trusts: (name: string) => boolean): void {
    entries = Object.entries(entriesIn(newText)).map(([name, raw]) => {
      const entry = toEntry(name, raw)
      if (trusts(name)) accepted.set(name, entry.revision)
      return { ...entry, held: accepted.get(name) !== entry.revision }
    })
    text = newText
    const heldServers = entries.filter(({ held }) => held).map(({ name }) => name)
    if (digest(heldServers) !== digest(state.store.heldServers ?? [])) state.store = { ...state.store, heldServers }
  }

  function read(trusts: (name: string) => boolean = () => false): boolean {
    const before = { text, problem }
    try {
      const onDisk = existsSync(path) ? readConfigText(path) : ''
      if (onDisk !== text) adopt(onDisk, trusts)
      problem = undefined
    } catch (error) {
      problem = `${path} cannot be read, and was left as it is. ${messageOf(error)}`
    }
    return text !== before.text || problem !== before.problem
  }

  function refresh(): void {
    if (read()) onChange()
  }

  /** Edits the file as it is now. `edit` also names the servers that the user thereby accepts. */
  function change(edit: (current: string) => { text: string; accepts: string[] }): void {
    refresh()
    if (problem) throw new Error(problem)
    const edited = edit(text ?? '')
    // Never write what cannot be read back.
    entriesIn(edited.text)
    if (edited.text !== text) writeFileAtomic.sync(path, edited.text)
    adopt(edited.text, (name) => edited.accepts.includes(name))
    onChange()
  }

  const forFile = (config: ServerConfig): ServerConfig =>
    replaceReferences(hideSecrets(config, vault), (id) =>
      inFile.has(id) && !vault.isDurable(id) ? vault.get(id) : undefined,
    )

  function find(name: string, revision?: string): ServerEntry {
    const entry = entries.find((candidate) => candidate.name === name)
    if (!entry) throw new Error(`There is no server named "${name}".`)
    if (revision && revision !== entry.revision) throw new Error(`"${name}" has just changed. Look at it again first.`)
    return entry
  }

  function release(entry: ServerEntry): ServerEntry {
    for (const id of secretIds(entry.config)) released.add(id)
    return entry
  }

  function claim(name: string): void {
    if (entries.some((entry) => entry.name === name)) throw new Error(`There is already a server named "${name}".`)
  }

  function moveSecrets(): void {
    const canMove = (id: string): boolean => inFile.has(id) && vault.isDurable(id)
    const movable = (): ServerEntry[] => entries.filter(({ held, config }) => !held && secretIds(config).some(canMove))
    if (problem || movable().length === 0) return
    try {
      change((current) => ({
        text: movable().reduce((edited, { name, config }) => withServer(edited, name, forFile(config)), current),
        accepts: [],
      }))
    } catch {
      // A file that cannot be written keeps its secrets, and its servers still work.
    }
  }

  if (!existsSync(path)) {
    writeFileAtomic.sync(path, `${JSON.stringify({ mcpServers: BUNDLED_SERVERS }, null, 2)}\n`, { mode: 0o600 })
  }
  const heldAtLaunch = state.store.heldServers ?? []
  read((name) => !heldAtLaunch.includes(name))
  // Polling follows symbolic links and editors that replace the file, which a watcher on the file does not.
  watchFile(path, { interval: POLL_MS, persistent: false }, refresh)

  return {
    entries: () => entries,
    problem: () => problem,
    add: (servers) =>
      change((current) => {
        const accepts = servers.map(({ name }) => name)
        accepts.forEach(claim)
        return {
          text: withNewServers(
            current,
            servers.map(({ name, config }) => ({ name, config: forFile(config) })),
          ),
          accepts,
        }
      }),
    update(name, revision, newName, config) {
      change((current) => {
        const { held, problem: unread } = release(find(name, revision))
        // The form could not show this entry, so saving would silently replace all that it holds.
        if (unread) throw new Error(`"${name}" could not be read. Mend it in ${path}, or remove it. ${unread}`)
        if (newName !== name) claim(newName)
        const renamed = withServerRenamed(current, name, newName)
        return { text: withServer(renamed, newName, forFile(config)), accepts: held ? [] : [newName] }
      })
      if (newName !== name) accepted.delete(name)
    },
    confirm(name, revision) {
      change((current) => ({ text: current, accepts: [find(name, revision).name] }))
      moveSecrets()
    },
    remove(name) {
      const { held } = release(find(name))

      const raw = entriesIn(text ?? '')[name]
      change((current) => ({ text: withRawEntry(current, name, undefined), accepts: [] }))
      accepted.delete(name)
      return () =>
        change((current) => {
          claim(name)
          return { text: withRawEntry(current, name, raw), accepts: held ? [] : [name] }
        })
    },
    moveSecrets,
    close() {
      unwatchFile(path, refresh)
      read()
      // While the file is broken or a change is unconfirmed, a secret that seems unused may be wanted again.
      if (problem || !text?.trim() || entries.some((entry) => entry.held || entry.problem)) return
      for (const id of released) if (!text.includes(id)) vault.delete(id)
    },
  }
}
