import { randomUUID } from 'node:crypto'
import type { Handlers } from '../../shared/contract.ts'
import type { ImportPreview } from '../../shared/import.ts'
import { mapStrings } from '../../shared/json.ts'
import { MASK } from '../../shared/text.ts'
import { findConfigs } from '../config/formats/locations.ts'
import { readConfigText } from '../config/formats/text.ts'
import { replaceSecrets } from '../config/secret-fields.ts'
import { referenceTo } from '../config/secret-references.ts'
import { loadInOwnTurn } from '../own-turn.ts'
import type { Services } from '../services.ts'

export function importHandlers({ host, serverList, vault, dialer }: Services): Handlers<'import'> {
  /** The last preview, with its secrets, which stay out of the window. */
  let plan: ImportPreview | undefined

  return {
    'import.find': () => findConfigs({ home: host.home, platform: process.platform, env: host.variables }),
    async 'import.preview'(source) {
      const { parseConfig } = await loadInOwnTurn(() => import('../config/formats/parse.ts'))
      const path = 'path' in source ? source.path : undefined
      const text = 'path' in source ? readConfigText(source.path) : source.text
      plan = { id: randomUUID(), ...parseConfig(text, { path, home: host.home }) }
      dialer.prepare()
      return {
        ...plan,
        servers: plan.servers.map((server) => ({ ...server, config: replaceSecrets(server.config, () => MASK) })),
      }
    },
    'import.add'({ id, servers, inputs }) {
      if (plan?.id !== id) throw new Error('This preview is out of date. Look at the config again.')
      const { servers: found, inputs: asked } = plan

      function valueOf(reference: string, inputId: string): string {
        const input = asked.find((candidate) => candidate.id === inputId)
        if (!input) return reference
        const value = inputs[inputId] || input.default
        if (value === undefined) throw new Error(`Enter a value for "${input.label}".`)
        return input.secret ? referenceTo(vault, value, inputId) : value
      }

      const chosen = servers.flatMap(({ index, name }) => {
        const server = found[index]
        // A file cannot give the user's consent, nor claim a bundle's folder.
        const { plainHttpConsent: _consent, bundle: _bundle, ...config } = server?.config ?? {}
        return server
          ? [{ name, config: mapStrings(config, (text) => text.replaceAll(/\$\{input:([^{}]*)\}/g, valueOf)) }]
          : []
      })
      if (new Set(chosen.map(({ name }) => name)).size < chosen.length)
        throw new Error('Two of these servers have the same name.')
      serverList.add(chosen)
      plan = undefined
    },
  }
}
