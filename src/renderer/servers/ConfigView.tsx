import { Fragment, type ReactNode } from 'react'
import type { ServerConfig } from '../../shared/server-config.ts'
import { maskReferences } from '../../shared/servers.ts'
import { ExactBlock } from '../ui/Exact.tsx'
import { targetOf } from './describe.ts'

const lines = (values: object = {}, separator: string): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}${separator}${value}`)
    .join('\n')

/** All that decides what a server runs, uncut. */
export function ConfigView({ config }: { config: ServerConfig }): ReactNode {
  const rows = [
    [config.url ? 'Address' : 'Command', targetOf(config)],
    ['Environment', lines(config.env, '=')],
    ['Env file', config.envFile],
    ['Folder', config.cwd],
    ['Headers', lines(config.headers, ': ')],
    ['Sign-in', lines(config.oauth, ': ')],
    ['Plain http', config.plainHttpConsent && `secrets may go to ${config.plainHttpConsent}`],
  ] as const
  return (
    <dl className="grid grid-cols-[minmax(--spacing(19),auto)_minmax(0,1fr)] gap-x-3 gap-y-0.5">
      {rows.map(
        ([label, text]) =>
          text && (
            <Fragment key={label}>
              <dt className="text-xs/[18px] text-muted">{label}</dt>
              <dd>
                <ExactBlock text={maskReferences(text)} />
              </dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}
