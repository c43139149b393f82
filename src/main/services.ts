// Builds the parts of the core, and connects them.
import { join } from 'node:path'
import { mapStrings } from '../shared/json.ts'
import type { Surroundings } from './approval/concerns.ts'
import { createGate, type Gate } from './approval/gate.ts'
import { createInbox, type Inbox } from './approval/inbox.ts'
import { createRules, type Rules } from './approval/rules.ts'
import { type BundleFolders, createBundleFolders } from './bundles/folders.ts'
import { type Chats, createChats } from './chat/chats.ts'
import { readModelEnvironment, type Variables } from './config/environment.ts'
import { resolveLaunch } from './config/launch.ts'
import { createServerList, type ServerList } from './config/server-list.ts'
import { createSettings, type SettingsService } from './config/settings.ts'
import { readShellVariables } from './config/shell-variables.ts'
import { MASKED_IN_RESULTS } from './config/masker.ts'
import { createVault, type Vault } from './config/vault.ts'
import type { Host } from './host.ts'
import { createDialer, type Dialer } from './mcp/dial.ts'
import { createServers, type Servers } from './mcp/servers.ts'
import { createIntake, type Intake } from './model/intake.ts'
import { createModels, type Models } from './model/models.ts'
import { openStorage, type Storage } from './storage/storage.ts'

export interface Services {
  host: Host
  storage: Storage
  vault: Vault
  /** Masks the secrets that are long enough to be told from ordinary text. */
  mask: (text: string) => string
  settings: SettingsService
  models: Models
  serverList: ServerList
  bundleFolders: BundleFolders
  dialer: Dialer
  servers: Servers
  surroundings: Surroundings
  rules: Rules
  inbox: Inbox
  intake: Intake
  gate: Gate
  chats: Chats
  /** Fires when the app quits. */
  quitting: AbortSignal
}

export function createServices(host: Host, quitting: AbortSignal): Services {
  const { dataFolder, home, publish } = host
  const vault = createVault({
    file: host.secretsFile,
    keyring: host.keyring,
    fallback: () => host.settingsFile.store.secretFallback,
  })
  const mask = (text: string): string => vault.mask(text, MASKED_IN_RESULTS)
  const environment = readModelEnvironment(host.variables, host.envFiles)
  const onSettingsChange = (): void => publish({ type: 'changed', topic: 'settings' })
  const settings = createSettings({
    file: host.settingsFile,
    vault,
    environment,
    dataFolder,
    onChange: onSettingsChange,
  })
  const storage = openStorage(join(dataFolder, 'gatehouse.db'))

  let fromShell: Promise<Variables> | undefined
  const shellVariables = (): Promise<Variables> => (fromShell ??= readShellVariables(host.variables))
  const dialer = createDialer({
    ...host,
    vault,
    mask,
    shellVariables,
    resolveLaunch: async (config) =>
      resolveLaunch(config, {
        ...host,
        variables: await shellVariables(),
        secret: (id) => vault.get(id),
        learnSecret: (value) => vault.learn(value),
        isModelKey: (value) => settings.isModelKey(value),
      }),
  })
  const servers = createServers({ dialer, vault, known: storage.knownServers, publish })
  const serverList = createServerList({
    path: join(dataFolder, 'servers.json'),
    vault,
    state: host.stateFile,
    onChange() {
      servers.configure(serverList.entries())
      servers.warm()
      publish({ type: 'changed', topic: 'servers' })
    },
  })
  servers.configure(serverList.entries())

  const surroundings = { dataFolder, home, mask: (text: string) => vault.mask(text) }
  const rules = createRules(storage, home)
  rules.onChange(() => publish({ type: 'changed', topic: 'rules' }))
  const inbox = createInbox(publish, (pending) => mapStrings(pending, mask))
  const intake = createIntake(storage.files, host.fitImage)
  const gate = createGate({ servers, rules, inbox, surroundings, storage, vault, intake, publish })
  const models = createModels(settings, host.fetch)
  const chats = createChats({
    storage,
    settings,
    models,
    servers,
    gate,
    mask,
    secretBegun: (text) => vault.begunIn(text),
    rules,
    state: host.stateFile,
    publish,
  })
  return {
    host,
    storage,
    vault,
    mask,
    settings,
    models,
    serverList,
    bundleFolders: createBundleFolders(dataFolder, serverList),
    dialer,
    servers,
    surroundings,
    rules,
    inbox,
    intake,
    gate,
    chats,
    quitting,
  }
}
