import type { ReactNode } from 'react'
import { APPROVAL_KEYS, COMMANDS } from '../../shared/commands.ts'
import { formatKeys } from '../ui/keys.ts'
import { Modal } from '../ui/Modal.tsx'

const GROUPS = {
  Anywhere: [
    ...Object.values(COMMANDS),
    { label: 'Zoom in', keys: 'Mod+=' },
    { label: 'Zoom out', keys: 'Mod+-' },
    { label: 'Actual size', keys: 'Mod+0' },
  ],
  'While a call waits': Object.values(APPROVAL_KEYS),
  Writing: [
    { label: 'Send', keys: 'Enter' },
    { label: 'New line', keys: 'Shift+Enter' },
    { label: 'Prompts', keys: '/' },
    { label: 'Resources', keys: '@' },
  ],
}

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Modal title="Keyboard shortcuts" onClose={onClose}>
      <div className="columns-2 gap-8">
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <section key={title} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
            <dl>
              {shortcuts.map(
                ({ label, keys }) =>
                  keys && (
                    <div key={label} className="flex h-7 items-center justify-between">
                      <dt>{label}</dt>
                      <dd>
                        <kbd className="rounded-sm border bg-sunken px-1.5 py-px font-sans text-xs">
                          {formatKeys(keys)}
                        </kbd>
                      </dd>
                    </div>
                  ),
              )}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  )
}
