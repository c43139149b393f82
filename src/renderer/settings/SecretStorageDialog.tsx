import type { ReactNode } from 'react'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Modal } from '../ui/Modal.tsx'

export function SecretStorageDialog({ onClose }: { onClose: () => void }): ReactNode {
  const task = useTask()
  const choose = (secretFallback: 'run' | 'file'): void =>
    task.run(async () => {
      await request('settings.save', { ...(await request('settings.get')).saved, secretFallback })
      onClose()
    })
  const actions = (
    <>
      <Button onClick={() => choose('run')}>This run only</Button>
      <Button onClick={() => choose('file')}>Keep in a file</Button>
    </>
  )
  return (
    <Modal title="Where should secrets be kept?" onClose={onClose} error={task.error} actions={actions}>
      <p>This computer has no keyring that Gatehouse can use, so it cannot encrypt your keys.</p>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
        <dt className="font-medium">This run only</dt>
        <dd className="text-muted">Nothing is written to disk. You enter your keys again after each start.</dd>
        <dt className="font-medium">Keep in a file</dt>
        <dd className="text-muted">
          The file is not encrypted. Only your account can read it, but so can any program that you run.
        </dd>
      </dl>
      <p className="text-xs text-muted">You can change this in Settings.</p>
    </Modal>
  )
}
