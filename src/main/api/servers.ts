import type { Handlers } from '../../shared/contract.ts'
import { formLine } from '../approval/line.ts'
import { readEntry } from '../config/formats/entry.ts'
import { replaceReferences, secretName } from '../config/secret-references.ts'
import { createJournal } from '../mcp/journal.ts'
import { SignInNeeded } from '../mcp/link.ts'
import { signInStore } from '../mcp/sign-ins.ts'
import type { Services } from '../services.ts'
import { saveAs } from './save.ts'

export function serverHandlers(services: Services): Handlers<'server' | 'servers'> {
  const { host, serverList, servers, dialer, vault, rules, chats, gate, inbox, quitting } = services
  const undoRemove = new Map<string, () => void>()
  let testing = new AbortController()

  function exported(): string {
    const entries = serverList.entries().filter(({ problem, held }) => !problem && !held)
    const mcpServers = Object.fromEntries(entries.map(({ name, config }) => [name, config]))
    const text = JSON.stringify(
      replaceReferences({ mcpServers }, (id) => `\${${secretName(id)}}`),
      null,
      2,
    )
    return `${services.mask(text)}\n`
  }

  return {
    'servers.list': () => ({ servers: servers.all().map((server) => server.summary()), problem: serverList.problem() }),
    'servers.export': () => saveAs(host, 'mcp-servers.json', exported),
    'server.add': ({ name, config }) => serverList.add([{ name, config: readEntry(config).config }]),
    'server.update'({ server, revision, name, config }) {
      serverList.update(server, revision, name, readEntry(config).config)
      if (name === server) return
      signInStore(vault, server).moveTo(name)
      rules.renameServer(server, name)
      chats.renameServer(server, name)
    },
    'server.confirm': ({ server, revision }) => serverList.confirm(server, revision),
    'server.remove'({ server }) {
      const { bundle } = servers.get(server).entry().config
      const checkFiles = bundle ? services.bundleFolders.spareForUndo(bundle) : undefined
      const restoreEntry = serverList.remove(server)
      const restoreSignIn = signInStore(vault, server).clear()
      undoRemove.set(server, () => {
        checkFiles?.()
        // First, since it throws if another server has taken the name, and with it the place of the sign-in.
        restoreEntry()
        restoreSignIn()
      })
    },
    'server.undoRemove'({ server }) {
      undoRemove.get(server)?.()
      undoRemove.delete(server)
    },
    'server.restart': ({ server }) => servers.get(server).restart(),
    async 'server.test'({ name, config }) {
      testing.abort()
      testing = new AbortController()
      const ignore = (): void => {}
      const unread = createJournal(() => '', ignore)
      const signal = AbortSignal.any([testing.signal, quitting])
      const options = { log: unread, trace: unread, signal, onFacts: ignore, onOffersChanged: ignore }
      const connection = await dialer.connect(name, readEntry(config).config, options).catch((error: unknown) => {
        throw error instanceof SignInNeeded
          ? new Error('It answers, and wants a sign-in. Save it, then sign in.')
          : error
      })
      return connection.facts().finally(() => connection.close())
    },
    'server.cancelTest': () => testing.abort(),
    'server.facts': ({ server }) => servers.get(server).facts(),
    'server.journal': ({ server, which, query, limit }) => servers.get(server)[which].read(query, limit),
    'server.try': async (call) =>
      (await gate.call({ ...call, origin: 'try-it', signal: quitting, place: formLine(1)() })).result,
    async 'server.signIn'({ server }) {
      await servers.get(server).signIn()
      // One sign-in serves every call that waits for it.
      const waiting = inbox.all().filter((pending) => pending.kind === 'sign-in' && pending.server === server)
      for (const { id } of waiting) inbox.answer(id, { signedIn: true })
    },
    'server.cancelSignIn': ({ server }) => servers.get(server).cancelSignIn(),
    'server.signOut': ({ server }) => servers.get(server).signOut(),
  }
}
