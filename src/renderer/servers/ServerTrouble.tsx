import type { ReactNode } from 'react'
import type { ServerSummary } from '../../shared/servers.ts'
import { act, useTask } from '../actions.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { ConfigView } from './ConfigView.tsx'
import { signIn } from './sign-in.ts'

function SignIn({ server }: { server: string }): ReactNode {
  const task = useTask()
  const action = (
    <div className="flex gap-2">
      {task.isBusy && (
        <Button look="quiet" onClick={() => act('server.cancelSignIn', { server })}>
          Cancel
        </Button>
      )}
      <Button look={task.isBusy ? undefined : 'primary'} onClick={() => task.run(() => signIn(server))}>
        {task.isBusy ? 'Open the browser again' : 'Sign in'}
      </Button>
    </div>
  )
  return (
    <Banner tone={task.error ? 'failed' : 'attention'} actions={action}>
      {task.error ??
        (task.isBusy
          ? 'Waiting for you to finish in the browser…'
          : 'This server wants you to sign in, in your browser.')}
    </Banner>
  )
}

/** What stands between a server and running, with the next step. */
export function ServerTrouble({
  server: { name, config, state, error, revision },
  onEdit,
}: {
  server: ServerSummary
  /** Given where no other button for it is in view. */
  onEdit?: () => void
}): ReactNode {
  if (state === 'signed-out') return <SignIn server={name} />
  if (state === 'held') {
    const switches = `Results are ${config.reviewResults ? '' : 'not '}reviewed, and ${config.disabledTools?.length ? `${config.disabledTools.join(', ')} stay off` : 'no tool is switched off'}.`
    return (
      <Banner
        tone="attention"
        actions={<Button onClick={() => act('server.confirm', { server: name, revision })}>Confirm</Button>}
      >
        <p className="mb-2">
          This was added or changed in servers.json while Gatehouse ran. A tool could have done that, so it does not run
          until you confirm it.
        </p>
        <ConfigView config={config} />
        <p className="mt-1 text-xs text-muted">{error ?? switches}</p>
      </Banner>
    )
  }
  if (!error) return undefined
  const retry = state === 'failed' && (
    <div className="flex gap-2">
      {onEdit && <Button onClick={onEdit}>Edit</Button>}
      <Button onClick={() => act('server.restart', { server: name })}>Try again</Button>
    </div>
  )
  return (
    <Banner tone={state === 'failed' ? 'failed' : 'attention'} actions={retry}>
      <div tabIndex={0} className="max-h-40 overflow-auto">
        {error}
      </div>
    </Banner>
  )
}
