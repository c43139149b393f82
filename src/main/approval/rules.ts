import { randomUUID } from 'node:crypto'
import { isAbsolute } from 'node:path'
import { canonicalJson } from '../../shared/json.ts'
import type { Change } from '../../shared/pending.ts'
import type { Binding, Condition, Rule } from '../../shared/rules.ts'
import type { ServerConfig } from '../../shared/server-config.ts'
import { maskReferences } from '../../shared/servers.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { digest } from '../config/digest.ts'
import { launchFields } from '../config/launch.ts'
import type { Storage } from '../storage/storage.ts'
import { normalPath } from './paths.ts'

/** A server as it is running now, which is what an allow is given for. */
export interface Subject {
  config: ServerConfig
  configDigest: string
  tools: ToolDefinition[]
}

export interface Rules {
  /** The same array until a rule changes. */
  all(): Rule[]
  /** Adds a rule, or replaces the one with that id. An allow without its subject covers nothing. */
  save(draft: Omit<Rule, 'id' | 'binding'> & { id?: string }, subject?: Subject): void
  /** Binds a grant to the server as it is now, for this one tool. */
  renew(rule: Rule, subject: Subject, tool: ToolDefinition): void
  changesSince(rule: Rule, subject: Subject, tool: ToolDefinition): Change[]
  remove(id: string): void
  removeForChat(chatId: string): void
  renameServer(from: string, to: string): void
  /** Gives the way to stop listening. */
  onChange(listener: () => void): () => void
}

const toolDigests = new WeakMap<ToolDefinition, string>()

export function toolDigest(tool: ToolDefinition): string {
  if (!toolDigests.has(tool)) toolDigests.set(tool, digest(tool))
  return toolDigests.get(tool) ?? ''
}

const showConfig = (config: ServerConfig): string => maskReferences(canonicalJson(launchFields(config), 2))

function cleanCondition(condition: Condition, home: string): Condition {
  if (condition.test === 'in-folder') {
    const folder = condition.folder.trim().replace(/^~(?=$|[/\\])/, () => home)
    if (!isAbsolute(folder)) throw new Error(`"${folder}" is not the whole path of a folder.`)
    return { ...condition, folder: normalPath(folder) }
  }
  if (condition.test !== 'on-host') return condition
  const url = URL.parse(condition.host.includes('://') ? condition.host : `https://${condition.host.trim()}`)
  if (!url?.host || url.username || url.pathname.length > 1 || url.host.includes('*')) {
    throw new Error(`"${condition.host}" is not a host name, such as example.com.`)
  }
  return { ...condition, host: url.host }
}

export function createRules(storage: Storage, home: string): Rules {
  let loaded: Rule[] | undefined
  const all = (): Rule[] => (loaded ??= storage.rules.all())
  const listeners = new Set<() => void>()

  function change(work: () => void): void {
    storage.transaction(work)
    loaded = undefined
    listeners.forEach((listener) => queueMicrotask(listener))
  }

  function bind({ config, configDigest }: Subject, tools: ToolDefinition[], earlier?: Binding): Binding {
    storage.rules.keepSnapshot(configDigest, showConfig(config))
    for (const tool of tools) storage.rules.keepSnapshot(toolDigest(tool), canonicalJson(tool, 2))
    const digests = Object.fromEntries(tools.map((tool) => [tool.name, toolDigest(tool)]))
    return { config: configDigest, tools: { ...earlier?.tools, ...digests } }
  }

  return {
    all,
    save: ({ id = randomUUID(), ...draft }, subject) =>
      change(() => {
        const conditions = draft.conditions.map((condition) => cleanCondition(condition, home))
        const covered = subject?.tools.filter(({ name }) => name === (draft.tool ?? name)) ?? []
        const binding = draft.effect === 'allow' && subject ? bind(subject, covered) : undefined
        storage.rules.save({ ...draft, id, conditions, binding })
      }),
    renew: (rule, subject, tool) =>
      change(() => {
        // It may have been edited or revoked while the dialog was open.
        const current = all().find(({ id }) => id === rule.id)
        if (current) storage.rules.save({ ...current, binding: bind(subject, [tool], current.binding) })
      }),
    changesSince({ binding }, subject, tool) {
      const snapshot = (id: string | undefined): string => (typeof id === 'string' && storage.rules.snapshot(id)) || ''
      const changes: Change[] = []
      if (binding?.config !== subject.configDigest) {
        const [before, after] = [snapshot(binding?.config), showConfig(subject.config)]
        const what =
          before === after
            ? 'A secret, variable or env file of the server has another value.'
            : "The server's config has changed."
        changes.push({ what, before, after })
      }
      if (binding?.tools[tool.name] !== toolDigest(tool)) {
        const before = snapshot(binding?.tools[tool.name])
        changes.push({
          what: before ? "The tool's definition has changed." : 'This tool is new.',
          before,
          after: canonicalJson(tool, 2),
        })
      }
      return changes
    },
    remove: (id) => change(() => storage.rules.remove(id)),
    removeForChat: (chatId) =>
      change(() => all().forEach((rule) => rule.chatId === chatId && storage.rules.remove(rule.id))),
    renameServer: (from, to) =>
      change(() => all().forEach((rule) => rule.server === from && storage.rules.save({ ...rule, server: to }))),
    onChange(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}
