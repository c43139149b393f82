import type { ReactNode } from 'react'
import type { PendingOf } from '../../shared/pending.ts'
import { act, useTask } from '../actions.ts'
import { signIn } from '../servers/sign-in.ts'
import { Button } from '../ui/Button.tsx'
import { answer } from './answer.ts'
import { Buttons, Panel, useArmed } from './Panel.tsx'

export function SignInPanel({ pending }: { pending: PendingOf<'sign-in'> }): ReactNode {
  const { server } = pending
  const task = useTask()
  const isArmed = useArmed()

  function skip(): void {
    act('server.cancelSignIn', { server })
    task.run(() => answer(pending, { signedIn: false }))
  }

  const footer = (
    <Buttons>
      <Button disabled={!isArmed} onClick={skip}>
        Skip this call
      </Button>
      <Button look="primary" disabled={!isArmed} onClick={() => task.run(() => signIn(server))}>
        {task.isBusy ? 'Open the browser again' : 'Sign in'}
      </Button>
    </Buttons>
  )
  return (
    <Panel title={`${server} needs a sign-in`} footer={footer} error={task.error}>
      <p className="text-muted">
        {task.isBusy
          ? 'Waiting for you to finish in the browser…'
          : 'The call has not run. It goes on once you have signed in.'}
      </p>
    </Panel>
  )
}
