// Kills the real app at seeded moments of a busy turn. KILLS sets how often.
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { call, startStandIn, text, thinking } from '../stand-in/index.ts'
import { openCore } from '../support/core.ts'
import { launchApp } from '../support/electron.ts'
import { isAlive } from '../support/scratch.ts'
import { expect, test } from './fixtures.ts'

const KILLS = Number(process.env.KILLS ?? 4)

test(`${KILLS} kills lose no finished message and repeat no call`, async ({ scratch }) => {
  test.setTimeout(60_000 + KILLS * 20_000)
  const server = scratch.fixture({ tools: ['progress', 'asks'] })
  scratch.setServers({ a: server })
  let steps = 0
  const api = await startStandIn({
    respond() {
      const n = ++steps
      const calls = [
        call('a__progress', { n, steps: 2, everyMs: 15 }),
        ...(n % 4 === 0 ? [call('a__asks', { n })] : []),
      ]
      return {
        content: [thinking('On.'), text(`Step ${n} has these words, and ends here.`), ...calls],
        deltaSize: 5,
        deltaMs: 2,
      }
    },
  })
  const seeding = await openCore(scratch, api)
  await seeding.request('settings.save', { stepCap: 1000 })
  await seeding.rule({ effect: 'allow', server: 'a', tool: 'progress' })
  await seeding.close()

  for (const [round, delay] of fc
    .sample(fc.noBias(fc.integer({ min: 0, max: 1500 })), { seed: 9, numRuns: KILLS })
    .entries()) {
    const [requestsBefore, callsBefore] = [api.requests.length, server.calls().length]
    const { page, message, send, button, conversation, quit } = await launchApp(scratch, api)
    await expect(button('Allow once').or(button('Send'))).toBeVisible()
    expect(api.requests).toHaveLength(requestsBefore)
    await page.evaluate(() =>
      setInterval(
        () => [...document.querySelectorAll('button')].find((each) => each.textContent === 'Allow once')?.click(),
        20,
      ),
    )
    // A message that was queued at the last kill is back in the box.
    await send(`${await message.inputValue()} Round ${round}.`)
    await expect(conversation.getByText(`Round ${round}.`).or(page.getByText('Queued', { exact: true }))).toBeVisible()
    // Most kills should meet a turn in full flow, however slow the machine. The others meet its start.
    if (round % 4 > 0) await expect.poll(() => server.calls().length, { intervals: [5] }).toBeGreaterThan(callsBefore)
    // The moment of the kill is the input of this test, not a wait for anything.
    await sleep(delay)
    await quit('SIGKILL')
    await expect.poll(() => server.pids().slice(-1).filter(isAlive)).toEqual([])
  }

  const core = await openCore(scratch, api)
  await core.request('chat.stop', { chatId: core.chat.id })
  await core.idle()
  const { events: earlier } = await core.request('chat.earlier', {
    chatId: core.chat.id,
    before: core.events[0].id,
    all: true,
  })
  const log = JSON.stringify([earlier, core.events, core.draft])
  const record = await core.record()
  await core.close()
  await api.close()

  const received = server.calls().map(({ name, args }) => `${name} ${args.n}`)

  expect(new Set(received).size).toBe(received.length)
  expect(record.flatMap(({ tool, ran }) => (ran ? [`${tool} ${ran.n}`] : []))).toEqual(expect.arrayContaining(received))
  // A reply was finished if one of its calls went out.
  for (const { args } of server.calls())
    expect(log.includes(`Step ${args.n} has these words, and ends here.`)).toBe(true)
  for (let round = 0; round < KILLS; round++) expect(log.includes(`Round ${round}.`)).toBe(true)
  expect(api.refusals).toEqual([])
})
