import type { ReactNode } from 'react'
import type { ImportedServer, ImportPreview } from '../../shared/import.ts'
import { freeName, type ServerSummary } from '../../shared/servers.ts'
import { count } from '../../shared/text.ts'
import { Badge } from '../ui/Badge.tsx'
import { Banner } from '../ui/Banner.tsx'
import { Checkbox, Field, Select } from '../ui/Field.tsx'
import { usePaged } from '../ui/paged.tsx'
import { ConfigView } from './ConfigView.tsx'
import { targetOf } from './describe.ts'

/** What the user has changed in one preview. */
export interface Picks {
  id: string
  on: Record<number, boolean>
  names: Record<number, string>
  inputs: Record<string, string>
}

interface Candidate {
  index: number
  found: ImportedServer
  name: string
  isOn: boolean
  clash?: string
}

/** A server whose name is taken gets another. If it also runs the same, it is left out at first. */
export function chosenServers(preview: ImportPreview, picks: Picks, servers: ServerSummary[]): Candidate[] {
  const taken = [...servers, ...preview.servers].map(({ name }) => name)
  return preview.servers.map((found, index) => {
    const namesake = servers.find(({ name }) => name === found.name)
    const isSame = namesake !== undefined && targetOf(namesake.config) === targetOf(found.config)
    const clash =
      namesake &&
      (isSame
        ? `You already have "${found.name}", with the same command.`
        : `The name "${found.name}" is taken, so it gets another.`)
    return {
      index,
      found,
      clash,
      isOn: picks.on[index] ?? !isSame,
      name: picks.names[index] ?? (namesake ? freeName(found.name, taken) : found.name),
    }
  })
}

interface PreviewProps {
  preview: ImportPreview
  picks: Picks
  servers: ServerSummary[]
  onChange: (picks: Picks) => void
}

export function ImportPreviewView({ preview, picks, servers, onChange }: PreviewProps): ReactNode {
  const setInput = (id: string, value: string): void => onChange({ ...picks, inputs: { ...picks.inputs, [id]: value } })
  const candidates = chosenServers(preview, picks, servers)
  const { shown, showMore } = usePaged(candidates)
  const setAll = (isOn: boolean): void =>
    onChange({ ...picks, on: Object.fromEntries(candidates.map(({ index }) => [index, isOn])) })
  return (
    <>
      {candidates.length > 1 && (
        <div className="-mb-2 px-3.25">
          <Checkbox
            label={`All ${count(candidates.length, 'server')}`}
            checked={candidates.every(({ isOn }) => isOn)}
            onChange={setAll}
          />
        </div>
      )}
      <ul aria-label="Preview" className="divide-y rounded-lg border empty:hidden">
        {shown.map(({ index, found, name, isOn, clash }) => (
          <li key={index} className="flex flex-col gap-2 p-3">
            <div className="flex items-center gap-2">
              <input
                type="checkbox"
                aria-label={`Add ${found.name}`}
                checked={isOn}
                onChange={(event) => onChange({ ...picks, on: { ...picks.on, [index]: event.target.checked } })}
                className="size-3.5"
              />
              {clash ? (
                <input
                  aria-label={`Name for ${found.name}`}
                  value={name}
                  onChange={(event) => onChange({ ...picks, names: { ...picks.names, [index]: event.target.value } })}
                  className="input max-w-56"
                />
              ) : (
                <bdi className="font-medium wrap-anywhere">{name}</bdi>
              )}
              {found.config.disabled && <Badge>switched off</Badge>}
              {found.config.transport === 'sse' && <Badge>SSE</Badge>}
              {found.config.toolTimeoutSeconds && <Badge>{found.config.toolTimeoutSeconds} s time-out</Badge>}
            </div>
            {clash && <p className="text-xs text-attention">{clash}</p>}
            <ConfigView config={found.config} />
            {found.notes.map((note) => (
              <p key={note} className="text-xs wrap-anywhere text-muted">
                {note}
              </p>
            ))}
          </li>
        ))}
      </ul>
      {showMore}
      {preview.skipped.length > 0 && (
        <Banner tone="info">
          {preview.skipped.map(({ name, reason }) => `"${name}" is skipped. ${reason}`).join('\n')}
        </Banner>
      )}
      {preview.inputs.map(({ id, label, secret, options, default: preset }) => (
        <Field key={id} label={label} hint={secret && 'It is kept as a secret.'}>
          {options ? (
            <Select
              value={picks.inputs[id] ?? preset ?? ''}
              options={[['', 'Choose…'], ...options.map((option) => [option, option] as const)]}
              onChange={(value) => setInput(id, value)}
            />
          ) : (
            <input
              type={secret ? 'password' : 'text'}
              placeholder={secret ? undefined : preset}
              value={picks.inputs[id] ?? ''}
              onChange={(event) => setInput(id, event.target.value)}
              className="input"
            />
          )}
        </Field>
      ))}
    </>
  )
}
