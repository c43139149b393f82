import { readFile, stat } from 'node:fs/promises'
import { dataFolderTest, type Surroundings } from './concerns.ts'
import { createLocator } from './paths.ts'

const LARGEST_FILE = 1024 * 1024

/** The text of a file that a call would overwrite, for the dialog alone. */
export async function previewFile(path: string, surroundings: Surroundings): Promise<string | undefined> {
  const locate = createLocator()
  const real = locate(path)
  if (!real || dataFolderTest(surroundings.home, surroundings, locate)(path)) return undefined
  try {
    const stats = await stat(real)
    // Files under /proc look regular and empty, and may never end.
    if (!stats.isFile() || stats.size === 0 || stats.size > LARGEST_FILE) return undefined
    return surroundings.mask(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(real)))
  } catch {
    // It is missing, unreadable or not text, so the dialog shows the new content by itself.
    return undefined
  }
}
