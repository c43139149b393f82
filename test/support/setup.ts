import { expect, onTestFinished } from 'vitest'
import { startStandIn } from '../stand-in/index.ts'
import { openCore } from './core.ts'
import { createScratch } from './scratch.ts'

/** A scratch folder and a stand-in for one test. The test fails if the stand-in had to refuse a request. */
export async function setUp(standIn = {}) {
  const scratch = createScratch()
  const api = await startStandIn(standIn)
  const apps = []
  onTestFinished(async () => {
    for (const app of apps) await app.close()
    await api.close()
    scratch.remove()
    expect(api.refusals).toEqual([])
  })

  /** Opens the core, after closing the one before. Without `servers`, servers.json stays as it is. */
  async function open(servers?, overrides?) {
    await apps.at(-1)?.close()
    if (servers) scratch.setServers(servers)
    apps.push(await openCore(scratch, api, overrides))
    return apps.at(-1)
  }
  return { scratch, api, open, fixture: scratch.fixture }
}
