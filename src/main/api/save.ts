import { writeFile } from 'node:fs/promises'
import type { Host } from '../host.ts'

/** Asks where to save, and only then makes the content. */
export async function saveAs(
  host: Host,
  name: string,
  content: () => string | Uint8Array | AsyncIterable<string>,
): Promise<void> {
  // The name may come from a server or a chat's title.
  const path = await host.chooseSavePath(name.replaceAll(/[\\/:*?"<>|\p{C}]+/gu, '-').replace(/^[.\s-]+/, ''))
  if (path) await writeFile(path, content())
}
