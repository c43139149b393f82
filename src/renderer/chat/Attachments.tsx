import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Part, partAsText } from '../../shared/content.ts'
import { IconButton } from '../ui/Button.tsx'
import { FileChip, Picture } from '../ui/Parts.tsx'

export function Attachments({ parts, onRemove }: { parts: Part[]; onRemove?: (part: Part) => void }): ReactNode {
  if (parts.length === 0) return undefined
  return (
    <ul aria-label="Attachments" className="flex flex-wrap items-start gap-2">
      {parts.map((part, index) => {
        const name = 'file' in part ? part.file.name : partAsText(part)
        const remove = onRemove && <IconButton icon={X} label={`Remove ${name}`} onClick={() => onRemove(part)} />
        return (
          <li key={'file' in part ? part.file.id : index} className="flex max-w-full items-start">
            {part.type === 'image' && (
              <Picture file={part.file} className={onRemove ? 'h-14 max-w-28' : 'max-h-48 max-w-full'} />
            )}
            {(part.type === 'file' || part.type === 'pdf') && <FileChip file={part.file}>{remove}</FileChip>}
            {part.type === 'text' && <p className="rounded-md border px-2 py-1 wrap-anywhere">{name}</p>}
            {(part.type === 'image' || part.type === 'text') && remove}
          </li>
        )
      })}
    </ul>
  )
}
