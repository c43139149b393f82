import type { Handlers } from '../../shared/contract.ts'
import { writeIn } from '../../shared/edits.ts'
import { mapStrings } from '../../shared/json.ts'
import type { ListedRule, Rule } from '../../shared/rules.ts'
import { messageOf, shorten } from '../../shared/text.ts'
import { previewFile } from '../approval/file-preview.ts'
import type { Subject } from '../approval/rules.ts'
import type { Services } from '../services.ts'
import { saveAs } from './save.ts'

/** The list of the record is for finding a call. Its chat and an export have the arguments whole. */
const LISTED_CHARACTERS = 2000

export function approvalHandlers(services: Services): Handlers<'pending' | 'call' | 'rules' | 'record'> {
  const { host, inbox, gate, rules, servers, storage, surroundings, quitting } = services

  async function liveSubject(name: string): Promise<Subject> {
    const server = servers.get(name)
    return server
      .use(async (connection) => {
        const { tools } = await connection.facts()
        return { config: server.entry().config, configDigest: connection.launch.digest, tools }
      }, quitting)
      .catch((error: unknown) => {
        throw new Error(`An allow is given for the server as it runs, and "${name}" does not. ${messageOf(error)}`)
      })
  }

  return {
    'pending.answer': ({ id, answer }) => inbox.answer(id, answer),
    'pending.currentFile'({ id }) {
      const pending = inbox.all().find((candidate) => candidate.id === id)
      if (pending?.kind !== 'approval' || servers.get(pending.server).entry().config.url) return undefined
      const write = writeIn(pending.args)
      return write && previewFile(pending.args[write.path] as string, surroundings)
    },
    'call.cancel': (call) => gate.cancel(call),
    'rules.list'() {
      const uses = storage.record.usesByRule()
      const toListed = ({ binding: _binding, ...rule }: Rule): ListedRule => ({
        ...rule,
        chatTitle: rule.chatId && storage.chats.get(rule.chatId).title,
        uses: uses.get(rule.id) ?? 0,
      })
      return rules.all().map(toListed)
    },
    async 'rules.save'({ id, rule }) {
      const subject = rule.effect === 'allow' ? await liveSubject(rule.server) : undefined
      if (subject && rule.tool && !subject.tools.some(({ name }) => name === rule.tool)) {
        throw new Error(`"${rule.server}" has no tool named "${rule.tool}".`)
      }
      const { chatId, appOnly } = rules.all().find((known) => known.id === id) ?? {}
      rules.save({ ...rule, id, chatId, appOnly }, subject)
    },
    'rules.remove': ({ id }) => rules.remove(id),
    async 'record.list'({ filter, limit }) {
      const pieces = await Array.fromAsync(storage.record.search(filter, limit))
      return mapStrings(pieces.flat(), (text) => shorten(text, LISTED_CHARACTERS))
    },
    async 'record.export'({ filter, format }) {
      const { exportRecord } = await import('../approval/record-export.ts')
      await saveAs(host, `gatehouse-record.${format}`, () => exportRecord(storage.record, filter, format))
    },
  }
}
