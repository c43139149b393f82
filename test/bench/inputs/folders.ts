// Data folders, filled through the app's own storage.
import { join } from 'node:path'
import { openStorage } from '../../../src/main/storage/storage.ts'
import { NO_USAGE } from '../../../src/shared/models.ts'
import { createScratch } from '../../support/scratch.ts'
import { list, seeded } from './random.ts'
import { codeBlock, paragraph, sentence, word, words } from './text.ts'

/** A scratch home and data folder, with no servers yet. Each of `fillers` gets its storage. */
export function createFolder(...fillers) {
  const scratch = createScratch()
  scratch.setServers({})
  const storage = openStorage(join(scratch.data, 'gatehouse.db'))
  for (const fill of fillers) storage.transaction(() => fill(storage, scratch))
  storage.close()
  return { ...scratch, [Symbol.dispose]: scratch.remove }
}

const replyEvent = (stopReason, ...content) => ({ type: 'reply', content, stopReason, usage: NO_USAGE })

function callEvents(random, callId) {
  const input = { query: words(random, 2, 5) }
  return [
    replyEvent('tool_use', { type: 'tool_use', id: callId, name: 'work__echo', input }),
    { type: 'decision', callId, server: 'work', tool: 'echo', decision: { kind: 'allowed', scope: 'once' } },
    { type: 'result', callId, outcome: 'ok', durationMs: 4, parts: [{ type: 'text', text: paragraph(random) }] },
  ]
}

export const titleOf = (chat) => `Chat ${chat}:`
export const lastWordsOf = (chat) => `End of chat ${chat}.`

/** Made from the end backwards, so that a long chat ends as a short one does, and the same is on the screen. */
function eventsOf(chat, messages) {
  const random = seeded(`chat ${chat}`)
  const turns = []
  for (let left = messages; left > 0;) {
    const back = turns.length
    const hasCall = back % 5 === 2 && left >= 4
    const text = [paragraph(random), back % 8 === 7 && codeBlock(random, 400), back === 0 && lastWordsOf(chat)]
    turns.push([
      { type: 'user', text: sentence(random), attachments: [] },
      ...(hasCall ? callEvents(random, `toolu_${chat}_${back}`) : []),
      replyEvent('end_turn', { type: 'text', text: text.filter(Boolean).join('\n\n') }),
    ])
    left -= hasCall ? 4 : 2
  }
  return turns.reverse().flat()
}

/** Chats of so many messages each. Chat 0 is the newest, and the one that the app opens. */
export const chats = (count, messages) => (storage) => {
  for (let chat = count - 1; chat >= 0; chat--) {
    const id = storage.chats.blank()
    storage.chats.update(id, { title: `${titleOf(chat)} ${words(seeded(`title ${chat}`), 2, 5)}` })
    let head = null
    for (const event of eventsOf(chat, messages)) {
      const logged = storage.events.append(id, head, event)
      storage.words.add(logged)
      head = logged.id
    }
  }
}

/** Rules of every kind for the server `work`, half of them for its tool `echo`. None fits a call of `echoArguments`. */
export const rules =
  (count) =>
  (storage, { home }) => {
    const random = seeded('rules')
    const conditions = [
      (name) => ({ argument: 'query', test: 'equals', value: name }),
      (name) => ({ argument: 'query', test: 'one-of', values: list(4, (index) => `${name}-${index}`) }),
      (name) => ({ argument: 'path', test: 'in-folder', folder: join(home, 'other', name) }),
      (name) => ({ argument: 'url', test: 'on-host', host: `${name}.example.org` }),
    ]
    for (let index = 0; index < count; index++) {
      storage.rules.save({
        id: `rule-${index}`,
        effect: random.pick(['allow', 'allow', 'ask', 'deny']),
        server: 'work',
        tool: index % 2 ? 'echo' : `${word(random)}_${word(random)}`,
        conditions: [random.pick(conditions)(`${word(random)}-${index}`)],
      })
    }
  }

/** The oldest call alone holds this, so a filter for it reads the whole record. */
export const OLDEST_CALL = 'needle'

export const recordedCalls = (count) => (storage) => {
  const random = seeded('record')
  for (let index = 0; index < count; index++) {
    const id = storage.record.add({
      origin: 'model',
      server: `server-${random.between(1, 12)}`,
      tool: `${word(random)}_${word(random)}`,
      proposed: { query: index === 0 ? OLDEST_CALL : sentence(random), limit: random.between(1, 100) },
      decision: index % 3 ? { kind: 'rule-allowed', ruleId: `rule-${index % 20}` } : { kind: 'allowed', scope: 'once' },
    })
    storage.record.finish(id, { outcome: index % 17 ? 'ok' : 'error', durationMs: random.between(1, 900) })
  }
}
