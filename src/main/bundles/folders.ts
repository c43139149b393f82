// The folders of installed bundles. One stays for as long as a server's config names it.
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { ServerList } from '../config/server-list.ts'

/** A little longer than the window offers to undo a removal. */
const UNDO_MS = 12_000

export interface BundleFolders {
  path: string
  /** Keeps a folder that no config names, until the function that it gives is called. */
  spare(folder: string): () => Promise<void>
  /** For a server that is being removed. Gives the check that its removal can still be undone. */
  spareForUndo(folder: string): () => void
  /** Removes the folders that nothing needs. What cannot be removed now is tried again the next time. */
  sweep(): Promise<void>
  close(): Promise<void>
}

export function createBundleFolders(dataFolder: string, serverList: ServerList): BundleFolders {
  const path = join(dataFolder, 'bundles')
  const spared = new Set<{ folder: string }>()
  const swept = new Set<string>()

  function isUnused(name: string): boolean {
    const entries = serverList.entries()
    // While the file is broken or a change is unconfirmed, a folder that seems unused may be wanted again.
    if (serverList.problem() || entries.some(({ held, problem }) => held || problem)) return false
    const folder = name.replace(/\.json$/, '')
    return !JSON.stringify([...spared, ...entries.map(({ config }) => config)]).includes(folder)
  }

  async function sweep(): Promise<void> {
    for (const name of await readdir(path).catch(() => [])) {
      if (!isUnused(name)) continue
      swept.add(name)
      await rm(join(path, name), { recursive: true, force: true, maxRetries: 3 }).catch(() => {})
    }
  }

  function spare(folder: string): () => Promise<void> {
    const claim = { folder }
    spared.add(claim)
    return () => {
      spared.delete(claim)
      return sweep()
    }
  }

  return {
    path,
    spare,
    spareForUndo(folder) {
      const release = spare(folder)
      setTimeout(() => void release(), UNDO_MS).unref()
      return () => {
        if (swept.has(folder)) throw new Error('Its files are gone by now. Install the bundle again.')
      }
    },
    sweep,
    close() {
      spared.clear()
      return sweep()
    },
  }
}
