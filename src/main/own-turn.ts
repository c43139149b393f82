import { setImmediate } from 'node:timers/promises'

let last = Promise.resolve()

/**
 * Loading a library or starting a process holds this process up, and every chat and dialog with it. Work that waits
 * here first gets a turn of the event loop to itself, so that no two such delays add up.
 */
export const ownTurn = (): Promise<void> => (last = last.then(() => setImmediate()))

/** With a turn of the event loop after it too, since what uses a library first often loads more. */
export async function loadInOwnTurn<Module>(load: () => Promise<Module>): Promise<Module> {
  await ownTurn()
  const loaded = await load()
  await ownTurn()
  return loaded
}
