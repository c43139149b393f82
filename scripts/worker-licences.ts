import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'vite'

const PACKAGE = /^(?<folder>.*\/node_modules\/(?<name>(@[^/]+\/)?[^/]+))\//

/** Vite's `build.license` leaves out the packages that only a web worker uses. */
export const workerLicences: Plugin = {
  name: 'worker-licences',
  generateBundle() {
    const notices = new Set<string>()
    for (const id of this.getModuleIds()) {
      const { folder, name } = PACKAGE.exec(id)?.groups ?? {}
      if (!folder) continue
      const texts = globSync('[Ll][Ii][Cc][Ee][Nn]*', { cwd: folder }).map((file) => readFileSync(join(folder, file)))
      notices.add(`## ${name}\n\n${texts.join('\n')}`)
    }
    this.emitFile({ type: 'asset', fileName: 'LICENSES-worker.md', source: [...notices].sort().join('\n') })
  },
}
