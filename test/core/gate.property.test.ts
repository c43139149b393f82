// Judges the gate by what the servers themselves received.
import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { call, reply, startStandIn, thinking } from '../stand-in/index.ts'
import { openCore } from '../support/core.ts'
import { createScratch } from '../support/scratch.ts'

const TOOLS = [{ name: 'read', annotations: { readOnlyHint: true } }, 'write']
const server = fc.constantFrom('a', 'b')
const tool = fc.constantFrom('read', 'write')
const colour = fc.constantFrom('red', 'green')
const steps = fc.array(fc.array(fc.record({ server, tool, colour }), { minLength: 1, maxLength: 4 }), {
  minLength: 4,
  maxLength: 10,
})
const rule = fc.record({
  effect: fc.constantFrom('allow', 'allow', 'ask', 'deny'),
  server,
  tool: fc.option(tool, { nil: undefined }),
  colour: fc.option(colour, { nil: undefined }),
})
const move = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({ kind: fc.constantFrom('once', 'once', 'once', 'edit', 'chat', 'reject'), which: fc.nat(3) }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('rule'), rule }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('stop', 'reload', 'restart', 'revoke', 'new-chat') }) },
)

const covers = (known, { server, tool, args, chatId }) =>
  known.server === server &&
  (known.tool ?? tool) === tool &&
  (known.colour ?? args.colour) === args.colour &&
  (known.chatId ?? chatId) === chatId

/** The promise, said again without the product's code: what these rules permit with no answer from the user. */
function permits(rules, made) {
  const effects = rules.filter((known) => covers(known, made)).map(({ effect }) => effect)
  return effects.length > 0 && effects.every((effect) => effect === 'allow')
}

async function play(script, moves) {
  const scratch = createScratch()
  const servers = { a: scratch.fixture({ tools: TOOLS }), b: scratch.fixture({ tools: TOOLS }) }
  scratch.setServers(servers)
  const proposed = new Map()
  const allowed = new Map()
  const rejected = new Set()
  let rules = []
  /** Every earlier set of rules. A call may have met any that held since it was proposed. */
  const ruleSets = []
  const remaining = [...script]

  const api = await startStandIn({
    respond(request) {
      const chatId = request.messages[0].content[0].text
      const calls = (remaining.shift() ?? []).map(({ server, tool, colour }) => {
        const args = { n: proposed.size, colour }
        proposed.set(args.n, { server, tool, args, chatId, firstRuleSet: ruleSets.length })
        return call(`${server}__${tool}`, args)
      })
      return reply(thinking('Next.'), 'Going on.', ...calls)
    },
  })
  let app = await openCore(scratch, api)
  function setRules(next) {
    ruleSets.push(rules)
    rules = next
  }

  async function answer({ kind, which }) {
    if (!app.chat.running) await app.send(app.chat.id)
    await app.until(() => app.pending.length > 0 || !app.chat.running)
    const pending = app.pending[which % app.pending.length]
    if (!pending) return
    const args = kind === 'edit' ? { ...pending.args, note: 'edited' } : pending.args
    const given =
      kind === 'reject'
        ? { choice: 'reject', reason: '' }
        : { choice: 'allow', grant: kind === 'chat' ? 'chat' : 'once', args }
    await app.request('pending.answer', { id: pending.id, answer: given })
    if (kind === 'reject') rejected.add(args.n)
    else allowed.set(args.n, { server: pending.server, tool: pending.tool.name, args })
    if (kind === 'chat')
      setRules([...rules, { effect: 'allow', server: pending.server, tool: pending.tool.name, chatId: pending.chatId }])
  }

  try {
    for (const next of moves) {
      // As over IPC, each request arrives in a task of its own.
      await setImmediate()
      if (next.kind === 'rule') {
        const { colour: value, ...scope } = next.rule
        await app.rule({ ...scope, conditions: value ? [{ argument: 'colour', test: 'equals', value }] : [] })
        setRules([...rules, next.rule])
      } else if (next.kind === 'revoke') {
        for (const { id } of (await app.request('rules.list')).toSorted((x, y) => x.effect.localeCompare(y.effect)))
          await app.request('rules.remove', { id })
        setRules([])
      } else if (next.kind === 'stop') await app.request('chat.stop', { chatId: app.chat.id })
      else if (next.kind === 'reload') await app.request('app.start')
      else if (next.kind === 'new-chat') await app.request('chat.new')
      else if (next.kind === 'restart') app = await app.close().then(() => openCore(scratch, api))
      else await answer(next)
    }
    await app.close()
    app = await openCore(scratch, api)
    const record = await app.record()

    const received = Object.entries(servers).flatMap(([name, fixture]) =>
      fixture.calls().map(({ name: tool, args }) => ({ server: name, tool, args })),
    )
    expect(new Set(received.map(({ args }) => args.n)).size).toBe(received.length)
    for (const ran of received) {
      const made = proposed.get(ran.args.n)
      expect(rejected).not.toContain(ran.args.n)
      expect(ran).toEqual(allowed.get(ran.args.n) ?? { server: made.server, tool: made.tool, args: made.args })
      const wasPermitted = [...ruleSets.slice(made.firstRuleSet), rules].some((set) => permits(set, made))
      expect(allowed.has(ran.args.n) || wasPermitted).toBe(true)
      expect(record.filter((line) => line.ran?.n === ran.args.n)).toMatchObject([
        { server: ran.server, tool: ran.tool, ran: ran.args },
      ])
    }
    expect(api.refusals).toEqual([])
    return received.map(({ args }) => (allowed.has(args.n) ? 'answer' : 'rule'))
  } finally {
    await app.close()
    await api.close()
    scratch.remove()
  }
}

test(
  'no call runs without a decision, none runs twice, and each runs with the arguments shown',
  { timeout: 300_000 },
  async () => {
    const reasons = []
    const property = fc.asyncProperty(
      steps,
      fc.array(move, { minLength: 12, maxLength: 30 }),
      async (...game) => void reasons.push(...(await play(...game))),
    )
    await fc.assert(property, { seed: 4, numRuns: 25, endOnFailure: true })
    // The games must not be so short that nothing runs in them.
    for (const reason of ['answer', 'rule'])
      expect(reasons.filter((other) => other === reason).length).toBeGreaterThan(20)
  },
)
