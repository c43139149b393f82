// The folders of installed bundles. Only what the user gave up in the app is deleted: a servers.json that is missing
// or half edited does not say that a bundle is unwanted.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { ServerList } from '../config/server-list.ts'

/** A little longer than the window offers to undo a removal. */
const UNDO_MS = 12_000

export interface BundleFolders {
  path: string
  /** Deletes a folder, unless it is spared or a config names it. */
  deleteUnused(folder: string): Promise<void>
  /** Keeps a folder until the function that it gives is called. That deletes it, unless a config names it by then. */
  spare(folder: string): () => Promise<void>
  /** For a server that is being removed. Gives the check that its removal can still be undone. */
  spareForUndo(folder: string): () => void
  /** Deletes what an interrupted install or deletion has left: the folders without a note. */
  sweep(): Promise<void>
  close(): Promise<void>
}

export function createBundleFolders(dataFolder: string, serverList: ServerList): BundleFolders {
  const path = join(dataFolder, 'bundles')
  const spared = new Set<{ folder: string }>()
  const deleted = new Set<string>()
  const list = (): Promise<string[]> => readdir(path).catch(() => [])

  const isNamed = (folder: string): boolean =>
    JSON.stringify([...spared, ...serverList.entries().map(({ config }) => config)]).includes(folder)
  const remove = (name: string): Promise<void> =>
    rm(join(path, name), { recursive: true, force: true, maxRetries: 3 }).catch(() => {})

  async function deleteUnused(folder: string): Promise<void> {
    // The name comes from a config, and could lead anywhere.
    if (!(await list()).includes(folder) || isNamed(folder)) return
    // What cannot be read may name it.
    const mustWait = serverList.problem() || serverList.entries().some(({ problem }) => problem)
    if (!mustWait) deleted.add(folder)
    // The note goes first, so that a later sweep takes what cannot be deleted now.
    await remove(`${folder}.json`)
    if (!mustWait) await remove(folder)
  }

  function release(claim: { folder: string }): Promise<void> {
    spared.delete(claim)
    return deleteUnused(claim.folder)
  }

  function spare(folder: string): () => Promise<void> {
    const claim = { folder }
    spared.add(claim)
    return () => release(claim)
  }

  return {
    path,
    deleteUnused,
    spare,
    spareForUndo(folder) {
      const giveUp = spare(folder)
      setTimeout(() => void giveUp(), UNDO_MS).unref()
      return () => {
        if (deleted.has(folder)) throw new Error('Its files are gone by now. Install the bundle again.')
      }
    },
    async sweep() {
      const names = await list()
      for (const name of names) if (!name.endsWith('.json') && !names.includes(`${name}.json`)) await deleteUnused(name)
    },
    async close() {
      await Promise.all([...spared].map(release))
    },
  }
}
