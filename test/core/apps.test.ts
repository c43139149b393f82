import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { contentPolicy, isAmong, NO_DOMAINS, readDomains } from '../../src/main/apps/domains.ts'
import { describeRule } from '../../src/shared/rule-wording.ts'
import { call, reply } from '../stand-in/index.ts'
import { appFixture } from '../support/apps.ts'
import { setUp } from '../support/setup.ts'

/** A chat in which the model has called the tool that has an app. */
async function setUpApp({ page = {}, config = {}, answers = [{ choice: 'allow', grant: 'once' }] } = {}) {
  const { scratch, api, open, fixture } = await setUp()
  const [server, other] = [appFixture(scratch, page), fixture({ tools: ['elsewhere'] })]
  const served = []
  const host = { serveApp: async (shown) => ({ url: `mcp-app://${served.push(shown)}/`, close() {} }) }
  const app = await open({ ui: { ...server.config, ...config }, other }, host)
  const show = call('ui__show', { size: 1 })
  api.script(reply(show), reply('Shown.'))
  await app.send('Show it')
  for (const answer of answers) await app.answer(answer)
  await app.idle()
  const place = { chatId: app.chat.id, callId: show.id }
  const openApp = async (core = app) => {
    const opened = await core.request('apps.open', place)
    return { ...opened, call: (tool, args = {}) => core.request('apps.call', { id: opened.id, tool, args }) }
  }
  const questions = () => app.updates.filter(({ type }) => type === 'pending').length - answers.length
  return { api, app, server, other, served, openApp, questions, reopen: () => open(undefined, host) }
}

const textOf = ({ result }) => result.content[0].text

describe('opening', () => {
  test('gives the arguments that ran and the stored result, also after a restart, and runs nothing', async () => {
    const { server, openApp, reopen } = await setUpApp({
      answers: [{ choice: 'allow', grant: 'once', args: { size: 2 } }],
    })
    expect(await openApp(await reopen())).toMatchObject({
      server: 'ui',
      args: { size: 2 },
      result: { structuredContent: { args: { size: 2 } } },
      isAccepted: true,
    })
    expect(server.calls()).toEqual(['show'])
  })

  test('a withheld result opens no app, and a released one does', async () => {
    const reviewed = (release) =>
      setUpApp({ config: { reviewResults: true }, answers: [{ choice: 'allow', grant: 'once' }, { release }] })
    await expect((await reviewed(false)).openApp()).rejects.toThrow('withheld')
    expect(await (await reviewed(true)).openApp()).toMatchObject({ server: 'ui' })
  })

  test('fails with the cause for a page of another type, or one that the server does not give', async () => {
    const { server, openApp } = await setUpApp({ page: { mimeType: 'text/plain' } })
    await expect(openApp()).rejects.toThrow('no page of the type')
    server.set({ error: 'The page is lost.' })
    await expect(openApp()).rejects.toThrow('The page is lost.')
  })

  test('accepted domains are remembered until they or the server change, or the user withdraws them', async () => {
    const { app, server, served, openApp, reopen } = await setUpApp({
      page: { csp: { connectDomains: ['a.example'] } },
    })
    const choose = async (withDomains) => app.request('apps.show', { id: (await openApp()).id, withDomains })
    expect(await openApp()).toMatchObject({ isAccepted: false, domains: { connectDomains: ['https://a.example'] } })
    await choose(true)
    await choose(false)
    expect(served.map(({ domains }) => domains.connectDomains)).toEqual([['https://a.example'], []])
    expect((await openApp()).isAccepted).toBe(false)
    await choose(true)

    const again = await reopen()
    expect((await openApp(again)).isAccepted).toBe(true)
    server.set({ csp: { connectDomains: ['a.example', 'b.example'] } })
    expect((await openApp(again)).isAccepted).toBe(false)
    server.set({})
    await again.change('ui', { env: { OTHER: '1' } })
    expect((await openApp(again)).isAccepted).toBe(false)
  })
})

describe('calls', () => {
  test('pass the gate as coming from the app, and stay out of the conversation', async () => {
    const { api, app, server, openApp } = await setUpApp()
    const answer = (await openApp()).call('poll', { n: 1 })
    expect(await app.asked()).toMatchObject({ origin: 'app', server: 'ui', chatId: app.chat.id, args: { n: 1 } })
    expect(server.calls()).toEqual(['show'])
    await app.allow()
    expect(textOf(await answer)).toBe('plain result of poll')
    expect((await app.record())[0]).toMatchObject({ origin: 'app', tool: 'poll', outcome: 'ok' })
    api.script(reply('Yes.'))
    await app.turn('And now?')
    expect(JSON.stringify(api.requests)).not.toContain('poll')
    expect(JSON.stringify(api.requests[0].tools)).toContain('ui__think')
  })

  test("reach neither another server, nor the model's own tools, nor one that is off in the chat", async () => {
    const { app, server, other, openApp, questions } = await setUpApp()
    const { call: callTool } = await openApp()
    for (const tool of ['elsewhere', 'other__elsewhere', 'think'])
      expect(textOf(await callTool(tool))).toContain('has no tool named')
    await app.request('chat.update', { chatId: app.chat.id, options: { off: { ui: ['write'] } } })
    expect(textOf(await callTool('write'))).toContain('switched this tool off')
    expect([questions(), server.calls(), other.calls()]).toEqual([0, ['show'], []])
  })

  test('ask one at a time, repeats share an answer, and one decision covers the chat', async () => {
    const { app, server, openApp, questions } = await setUpApp()
    const { call: callTool } = await openApp()
    const first = callTool('poll')
    await app.asked()
    const more = [callTool('poll'), callTool('poll'), callTool('poll', { n: 2 })]
    await app.allow('chat')
    expect((await Promise.all([first, ...more])).map(textOf)).toEqual(Array(4).fill('plain result of poll'))
    expect([questions(), server.calls()]).toEqual([1, ['show', 'poll', 'poll']])
  })

  test('that are allowed for the chat give the model nothing, even once the rule is edited', async () => {
    const { api, app, openApp } = await setUpApp()
    const answer = (await openApp()).call('show')
    await app.allow('chat')
    await answer
    const [{ id, ...rule }] = await app.request('rules.list')
    await app.request('rules.save', { id, rule })
    api.script(reply(call('ui__show', {})), reply('Shown.'))
    await app.send('Again')
    expect(await app.until(() => app.pending[0] ?? !app.chat.running)).toMatchObject({ origin: 'model' })
    await app.allow('chat')
    await app.idle()
    expect((await app.request('rules.list')).map(describeRule)).toEqual([
      'Allow show on ui in one chat when its app calls it.',
      'Allow show on ui in one chat.',
    ])
  })

  test('ask no more after Reject, even in a new frame, until the user lets them', async () => {
    const { app, server, openApp, questions } = await setUpApp()
    const first = await openApp()
    const burst = [first.call('poll'), first.call('poll', { n: 2 }), first.call('write')]
    await app.reject()
    expect(await Promise.all(burst)).toMatchObject(Array(3).fill({ isSilenced: true, result: { isError: true } }))
    const second = await openApp()
    expect(await second.call('poll')).toMatchObject({ isSilenced: true })
    expect([questions(), server.calls()]).toEqual([1, ['show']])

    await app.request('apps.letAsk', { id: second.id })
    const answer = second.call('poll')
    await app.allow()
    expect(await answer).toMatchObject({ isSilenced: false, result: { structuredContent: {} } })
  })

  test('past fifty are refused, and closing the app withdraws those that wait', async () => {
    const { app, server, openApp } = await setUpApp()
    const { id, call: callTool } = await openApp()
    const waiting = Promise.allSettled(Array.from({ length: 50 }, (_, n) => callTool('write', { n })))
    await app.asked()
    expect(textOf(await callTool('poll'))).toContain('the limit')
    await app.request('apps.close', { id })
    await waiting
    expect([app.pending, server.calls()]).toEqual([[], ['show']])
    await expect(callTool('poll')).rejects.toThrow('closed')
  })
})

describe('declared domains', () => {
  const read = (...connectDomains) => readDomains({ connectDomains })

  test('become plain origins', () => {
    expect(
      read('A.example', 'https://*.b.example/', 'wss://c.example:8443/path', 'http://2130706433').domains
        .connectDomains,
    ).toEqual(['https://a.example', 'https://*.b.example', 'wss://c.example:8443', 'http://127.0.0.1'])
  })

  test.each([
    '*',
    'https:',
    'https://*',
    '*.com',
    '*.0.0.1',
    'a.example:*',
    "'self'",
    'file:///',
    'mcp-app://x',
    'data:',
    'a.example b.example',
    'a.example; connect-src *',
    'a.example,b',
    'a.example\n',
    'https://a@b.example',
    'а.example',
    7,
    null,
  ])('%j is left out', (declared) => {
    expect(read(declared)).toEqual({ domains: NO_DOMAINS, ignored: 1 })
  })

  test('never add more to the policy than one origin each', () => {
    const piece = fc.constantFrom('https://', '*.', '*', 'a', '.example', ':1', '/', ' ', ';', ',', "'", '\n', '.')
    const words = (domains) => contentPolicy(domains).split(/[\s;,]+/)
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 6 }), (declared) => {
        const added = words(read(declared).domains).filter((word) => !words(NO_DOMAINS).includes(word))
        expect(added.join(' ')).toMatch(/^(https:\/\/(\*\.)?a[a-z.]*(:1)?)?$/)
      }),
      { seed: 1, numRuns: 3000 },
    )
  })

  test('a wildcard covers subdomains, and nothing that only resembles one', () => {
    const addresses = ['https://x.b.example/', 'https://xb.example/', 'http://x.b.example/', 'https://x.b.example:1/']
    expect(addresses.map((address) => isAmong(['https://*.b.example'], address))).toEqual([true, false, false, false])
  })
})
