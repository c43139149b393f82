// Shows what a tool returned or the user attached.
import { Download, FileText } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { type Part, partAsText, type StoredFile } from '../../shared/content.ts'
import { formatBytes } from '../../shared/text.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { useQuery } from '../query.ts'
import { Banner } from './Banner.tsx'
import { Button, IconButton } from './Button.tsx'
import { Loading } from './Empty.tsx'
import { ExactBlock } from './Exact.tsx'
import { Modal } from './Modal.tsx'
import { showProblem } from './toast-store.ts'

const PAGE_CHARACTERS = 1_000_000

const save = ({ id, name }: StoredFile): void => act('file.save', { id, name })

function useFileUrl({ id, mimeType }: StoredFile): string | undefined {
  const [url, setUrl] = useState<string>()
  useEffect(() => {
    const made = request('file.read', { id }).then((bytes) =>
      URL.createObjectURL(new Blob([bytes as BlobPart], { type: mimeType })),
    )
    made.then(setUrl, showProblem)
    return () =>
      void made.then(
        (address) => URL.revokeObjectURL(address),
        () => {},
      )
  }, [id, mimeType])
  return url
}

export function Picture({ file, className }: { file: StoredFile; className: string }): ReactNode {
  const url = useFileUrl(file)
  return url && <img src={url} alt={file.name} className={`self-start rounded-md border object-contain ${className}`} />
}

function Sound({ file }: { file: StoredFile }): ReactNode {
  return <audio controls src={useFileUrl(file)} aria-label={file.name} className="h-9" />
}

function TextViewer({ file, onClose }: { file: StoredFile; onClose: () => void }): ReactNode {
  const { value, error } = useQuery('file.read', { id: file.id })
  const [page, setPage] = useState(0)
  const text = value && new TextDecoder().decode(value)
  const pages = Math.ceil((text?.length ?? 0) / PAGE_CHARACTERS)
  const actions = (
    <>
      {pages > 1 && (
        <>
          <Button disabled={page === 0} onClick={() => setPage(page - 1)}>
            Previous
          </Button>
          <Button disabled={page === pages - 1} onClick={() => setPage(page + 1)}>
            Next
          </Button>
          <span className="flex-1 text-muted">
            Part {page + 1} of {pages}
          </span>
        </>
      )}
      <Button icon={Download} onClick={() => save(file)}>
        Save…
      </Button>
    </>
  )
  return (
    <Modal title={file.name} onClose={onClose} error={error} actions={actions}>
      {text === undefined ? (
        <Loading />
      ) : (
        <ExactBlock key={page} text={text.slice(page * PAGE_CHARACTERS, (page + 1) * PAGE_CHARACTERS)} />
      )}
    </Modal>
  )
}

export function FileChip({ file, children }: { file: StoredFile; children?: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <div className="flex h-8 max-w-full min-w-0 items-center gap-1.5 self-start rounded-md border bg-surface pr-0.5 pl-2 text-sm">
      <FileText size={14} aria-hidden className="shrink-0 text-muted" />
      <bdi className="truncate">{file.name}</bdi>
      <span className="shrink-0 text-xs text-muted">{formatBytes(file.size)}</span>
      {file.mimeType === 'text/plain' && (
        <Button look="quiet" className="h-7!" aria-label={`Open ${file.name}`} onClick={() => setOpen(true)}>
          Open
        </Button>
      )}
      {children ?? <IconButton icon={Download} label={`Save ${file.name}`} onClick={() => save(file)} />}
      {isOpen && <TextViewer file={file} onClose={() => setOpen(false)} />}
    </div>
  )
}

function Output({ text }: { text: string }): ReactNode {
  return (
    <div tabIndex={0} className="max-h-80 overflow-auto rounded-md bg-sunken px-2 py-1.5">
      <ExactBlock text={text} />
    </div>
  )
}

function PartView({ part }: { part: Part }): ReactNode {
  if (!('file' in part)) return <Output text={partAsText(part)} />
  const { file } = part
  return (
    <>
      {/* As an image, an SVG runs nothing and fetches nothing. */}
      {(part.type === 'image' || file.mimeType === 'image/svg+xml') && (
        <Picture file={file} className="max-h-80 max-w-full" />
      )}
      {file.mimeType.startsWith('audio/') && <Sound file={file} />}
      {part.type === 'file' &&
        part.text &&
        (file.mimeType === 'text/plain' ? <Output text={part.text} /> : <Banner tone="info">{part.text}</Banner>)}
      <FileChip file={file} />
    </>
  )
}

export function Parts({ parts }: { parts: Part[] }): ReactNode {
  if (parts.every((part) => part.type === 'text' && part.text === '')) return <p className="text-muted">It is empty.</p>
  return (
    <div className="flex min-w-0 flex-col gap-2">
      {parts.map((part, index) => (
        <PartView key={index} part={part} />
      ))}
    </div>
  )
}
