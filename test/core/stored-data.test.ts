// Every later version must pass this: the folder is what the first release wrote, and is never written again.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, reply, toolResults } from '../stand-in/index.ts'
import { png } from '../support/images.ts'
import { ROOT } from '../support/scratch.ts'
import { setUp } from '../support/setup.ts'

test('a data folder of format 1 opens whole', async () => {
  const { api, open, scratch } = await setUp()
  cpSync(join(ROOT, 'test/fixtures/format-1'), scratch.data, { recursive: true })
  const app = await open()
  const said = () => app.rows().flatMap(({ kind, text }) => (kind === 'user' || kind === 'text' ? [text] : []))

  expect((await app.request('settings.get')).saved).toEqual({
    secretFallback: 'file',
    stepCap: 12,
    instructions: 'Be brief.',
  })
  expect((await app.servers()).map(({ name }) => name)).toEqual(['math', 'notes', 'docs', 'till'])
  expect(await app.request('chats.list', { limit: 10 })).toMatchObject([
    { title: 'Magic', pinned: true },
    { title: 'What is the total?' },
  ])
  expect(await app.request('chats.search', { query: '合計' })).toMatchObject([{ snippet: '合計です。' }])
  expect(await app.request('rules.list')).toMatchObject([
    { effect: 'deny', server: 'docs', conditions: [{ argument: 'name', value: 'plan.md' }], uses: 1 },
    { effect: 'allow', server: 'till', chatTitle: 'What is the total?' },
  ])
  expect(await app.record()).toMatchObject([
    { tool: 'total', decision: { kind: 'allowed', scope: 'chat' }, outcome: 'ok' },
    { tool: 'add', decision: { kind: 'rejected', reason: 'Not needed' } },
    { tool: 'edit_doc', decision: { kind: 'rule-denied' } },
    { tool: 'save', proposed: { value: 390 }, ran: { value: 391 }, chatTitle: 'Magic' },
  ])

  expect([said(), app.draft.text]).toEqual([
    ['What is the total?', '合計です。', 'Thank you', 'Second try.'],
    'One more thing',
  ])
  const [[olderBranch]] = Object.values(app.updates.find(({ type }) => type === 'opened').history.versions)
  await app.request('chat.open', { chatId: app.chat.id, eventId: olderBranch })
  expect(said().at(-1)).toBe('First try.')

  // The chat goes on, with its picture, its grant and its server's secret.
  api.script(reply(call('till__total', {}), call('notes__recall', { key: 'magic' })), reply('Done.'))
  await app.send('Again')
  expect((await app.allow()).tool.name).toBe('recall')
  await app.idle()
  expect(api.requests[0].messages[0].content[0].source.data).toBe(png(4, 4).toString('base64'))
  expect(toolResults(api.requests[1]).map(({ text }) => text)).toEqual(['The token has 13 characters.', '391'])
})
