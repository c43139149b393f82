import { FolderOpen } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { isBundleFile } from '../../shared/bundles.ts'
import type { Input } from '../../shared/contract.ts'
import type { ServerSummary } from '../../shared/servers.ts'
import { useTask } from '../actions.ts'
import { pathOf, request } from '../bridge.ts'
import { useQuery } from '../query.ts'
import { askAboutServerSecrets } from '../settings/secret-storage.ts'
import { useApp } from '../state.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { Modal } from '../ui/Modal.tsx'
import { chosenServers, ImportPreviewView, type Picks } from './ImportPreviewView.tsx'

interface ImportDialogProps {
  /** A file that was dropped. */
  path?: string
  servers: ServerSummary[]
  onClose: () => void
}

export function ImportDialog({ path, servers, onClose }: ImportDialogProps): ReactNode {
  const [source, setSource] = useState<Input<'import.preview'>>(path ? { path } : { text: '' })
  const found = useQuery('import.find', undefined).value ?? []
  const { value: preview, error, isStale } = useQuery('import.preview', source)
  const [picked, setPicks] = useState<Picks>()
  // Ticks and names go by position, so they hold for one preview. Values go by name, and are kept.
  const picks =
    picked && picked.id === preview?.id
      ? picked
      : { id: preview?.id ?? '', on: {}, names: {}, inputs: picked?.inputs ?? {} }
  const chosen = preview ? chosenServers(preview, picks, servers).filter(({ isOn }) => isOn) : []
  const picker = useRef<HTMLInputElement>(null)
  const task = useTask()
  const text = 'text' in source ? source.text : ''
  const isBlank = 'text' in source && text.trim() === ''

  function read(next: typeof source): void {
    setSource(next)
    task.reset()
  }

  const readFile = (file: string): void =>
    isBundleFile(file) ? useApp.setState({ droppedPath: file }) : read({ path: file })

  async function add(): Promise<void> {
    await request('import.add', {
      id: picks.id,
      servers: chosen.map(({ index, name }) => ({ index, name })),
      inputs: picks.inputs,
    })
    onClose()
    await askAboutServerSecrets(chosen.map(({ name }) => name.trim()))
  }

  const actions = (
    <>
      <p className="flex-1 text-xs text-muted">
        {preview && preview.servers.length > 1 && `${chosen.length} of ${preview.servers.length} chosen. `}Nothing runs
        until you add it.
      </p>
      <Button onClick={onClose}>Cancel</Button>
      <Button look="primary" type="submit" disabled={chosen.length === 0 || isStale || task.isBusy}>
        Add servers
      </Button>
    </>
  )
  return (
    <Modal
      title="Import servers"
      onClose={onClose}
      onSubmit={() => task.run(add)}
      error={isBlank ? undefined : (error ?? task.error)}
      actions={actions}
    >
      <Field label="Paste a config" hint="A whole file, a piece of one, or a code block from a README.">
        <textarea
          rows={'path' in source ? 1 : 4}
          spellCheck={false}
          placeholder={'{ "mcpServers": { … } }'}
          value={text}
          onChange={(event) => read({ text: event.target.value })}
          className="input machine resize-none"
        />
      </Field>
      {/* It makes room for the preview of what was pasted. */}
      <div hidden={text.trim() !== ''} className="flex flex-col gap-1.5">
        <p className="font-medium">Or read a file</p>
        <div className="flex flex-wrap gap-2">
          {found.map((config) => (
            <Button key={config.path} title={config.path} onClick={() => read({ path: config.path })}>
              {config.host}
              <span className="font-normal text-muted">{config.path.split(/[\\/]/).at(-1)}</span>
            </Button>
          ))}
          <Button icon={FolderOpen} onClick={() => picker.current?.click()}>
            Choose a file…
          </Button>
        </div>
        <p className={'path' in source ? 'machine text-muted' : 'text-xs text-muted'}>
          {'path' in source
            ? source.path
            : `${found.length === 0 ? "No other app's config was found on this computer. " : ''}You can also drop a file here.`}
        </p>
        <input
          ref={picker}
          hidden
          type="file"
          onChange={({ target }) => {
            if (target.files?.[0]) readFile(pathOf(target.files[0]))
            target.value = ''
          }}
        />
      </div>
      {preview && <ImportPreviewView preview={preview} picks={picks} servers={servers} onChange={setPicks} />}
    </Modal>
  )
}
