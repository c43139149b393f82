import { Copy, Download, FileUp, Package, Pencil, Plug, Plus, RotateCw, Trash2 } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import { isBundleFile } from '../../shared/bundles.ts'
import { freeName, mayRun, type ServerSummary } from '../../shared/servers.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { useQuery } from '../query.ts'
import { useApp } from '../state.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Empty, Loading } from '../ui/Empty.tsx'
import { PageBody, PageHeader } from '../ui/Page.tsx'
import { Menu, type MenuItem } from '../ui/Popover.tsx'
import { showProblem } from '../ui/toast-store.ts'
import { ImportDialog } from './ImportDialog.tsx'
import { removeServer } from './server-actions.ts'
import { type Editing, ServerForm } from './ServerForm.tsx'
import { ServerPage } from './ServerPage.tsx'
import { ServerRow } from './ServerRow.tsx'

const BundleDialog = lazy(() => import('../bundles/BundleDialog.tsx'))

function chooseBundle(): void {
  request('bundle.choose', { kind: 'bundle', multiple: false }).then(
    ([droppedPath]) => useApp.setState({ droppedPath }),
    showProblem,
  )
}

export function ServersPage({ server: openName }: { server?: string }): ReactNode {
  const { value, error } = useQuery('servers.list', undefined, 'servers')
  const [editing, setEditing] = useState<Editing>()
  const [isImporting, setImporting] = useState(false)
  const droppedPath = useApp((state) => state.droppedPath)
  const servers = value?.servers ?? []
  const open = servers.find(({ name }) => name === openName)

  const edit = (saved: ServerSummary): void => setEditing({ name: saved.name, config: saved.config, saved })

  function actionsFor(server: ServerSummary): MenuItem[] {
    const { name, config, state } = server
    const duplicate = (): void =>
      setEditing({
        name: freeName(
          name,
          servers.map((other) => other.name),
        ),
        config,
      })
    const restart = (): void => act('server.restart', { server: name })
    return [
      { label: 'Edit', icon: Pencil, run: () => edit(server) },
      ...(mayRun(state) ? [{ label: state === 'idle' ? 'Start' : 'Restart', icon: RotateCw, run: restart }] : []),
      ...(state === 'held' ? [] : [{ label: 'Duplicate', icon: Copy, run: duplicate }]),
      { label: 'Remove', icon: Trash2, run: () => removeServer(name) },
    ]
  }

  function stopImporting(): void {
    setImporting(false)
    useApp.setState({ droppedPath: undefined })
  }

  return (
    <>
      {open ? (
        <ServerPage key={open.name} server={open} actions={actionsFor(open)} />
      ) : (
        <>
          <PageHeader title="Servers">
            <Button icon={FileUp} onClick={() => setImporting(true)}>
              Import
            </Button>
            <Button icon={Plus} look="primary" onClick={() => setEditing({ name: '', config: {} })}>
              Add server
            </Button>
            <Menu
              label="More"
              items={[
                { label: 'Install a bundle…', icon: Package, run: chooseBundle },
                { label: 'Export without secrets', icon: Download, run: () => act('servers.export') },
              ]}
            />
          </PageHeader>
          <PageBody>
            <Failure error={error ?? value?.problem} />
            {!value && !error && <Loading />}
            {value && !value.problem && servers.length === 0 && (
              <Empty icon={Plug} title="No servers">
                Add one by its command or address, or import those that you use in another app.
              </Empty>
            )}
            <ul aria-label="Servers" className="divide-y rounded-lg border empty:hidden">
              {servers.map((server) => (
                <ServerRow key={server.name} server={server} actions={actionsFor(server)} onEdit={() => edit(server)} />
              ))}
            </ul>
          </PageBody>
        </>
      )}
      {editing && <ServerForm editing={editing} onClose={() => setEditing(undefined)} />}
      {droppedPath && isBundleFile(droppedPath) ? (
        <Suspense>
          <BundleDialog key={droppedPath} path={droppedPath} onClose={stopImporting} />
        </Suspense>
      ) : (
        (isImporting || droppedPath) && (
          <ImportDialog key={droppedPath} path={droppedPath} servers={servers} onClose={stopImporting} />
        )
      )}
    </>
  )
}
