// A tool's interface in the chat, from its loading to the plain result that takes its place if it fails.
import { Globe, WifiOff } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { type OpenedApp, originsIn } from '../../shared/apps.ts'
import type { Part } from '../../shared/content.ts'
import { count, messageOf } from '../../shared/text.ts'
import { act } from '../actions.ts'
import { request } from '../bridge.ts'
import { whenNear } from '../chat/near.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { Loading } from '../ui/Empty.tsx'
import { Parts } from '../ui/Parts.tsx'
import { AppCard } from './AppCard.tsx'
import { DomainsQuestion } from './DomainsQuestion.tsx'
import { RunningApp } from './RunningApp.tsx'

interface AppViewProps {
  chatId: string
  callId: string
  server: string
  parts: Part[]
}

type Stage =
  | { name: 'loading' }
  | { name: 'asking'; app: OpenedApp }
  | { name: 'running'; app: OpenedApp; url: string; withDomains: boolean }

interface AttemptProps extends AppViewProps {
  /** Asks about its domains, even if they were accepted before. */
  asksAgain: boolean
  onAskAgain: () => void
  onFailure: (error: unknown) => void
}

const show = async (app: OpenedApp, withDomains: boolean): Promise<Stage> => ({
  name: 'running',
  app,
  withDomains,
  url: await request('apps.show', { id: app.id, withDomains }),
})

function Attempt({ chatId, callId, server, asksAgain, onAskAgain, onFailure }: AttemptProps): ReactNode {
  const card = useRef<HTMLElement>(null)
  const [isNear, setNear] = useState(false)
  const [stage, setStage] = useState<Stage>({ name: 'loading' })
  // Each app costs a process, so one far up in the chat waits until it is scrolled to.
  useEffect(() => (isNear ? undefined : whenNear(card.current!, () => setNear(true))), [isNear])
  useEffect(() => {
    if (!isNear) return undefined
    const opening = request('apps.open', { chatId, callId })
    opening
      .then((app): Stage | Promise<Stage> => (app.isAccepted && !asksAgain ? show(app, true) : { name: 'asking', app }))
      .then(setStage, onFailure)
    return () =>
      void opening.then(
        ({ id }) => act('apps.close', { id }),
        () => {},
      )
  }, [isNear, chatId, callId, asksAgain, onFailure])

  if (stage.name === 'running') {
    const { app, url, withDomains } = stage
    const origins = originsIn(app.domains)
    const sites = origins.length > 0 && (
      <Button
        look="quiet"
        icon={withDomains ? Globe : WifiOff}
        title={origins.join('\n')}
        className="h-7!"
        onClick={onAskAgain}
      >
        {withDomains ? `Reaches ${count(origins.length, 'site')}` : 'Offline'}
      </Button>
    )
    return <RunningApp chatId={chatId} app={app} url={url} actions={sites} onFailure={onFailure} />
  }
  return (
    <AppCard ref={card} server={server}>
      {stage.name === 'loading' ? (
        <div className="grid h-60 place-items-center border-t">
          <Loading />
        </div>
      ) : (
        <DomainsQuestion app={stage.app} onAnswer={(isYes) => void show(stage.app, isYes).then(setStage, onFailure)} />
      )}
    </AppCard>
  )
}

export default function AppView(props: AppViewProps): ReactNode {
  const [failure, setFailure] = useState<unknown>()
  const [timesAsked, setTimesAsked] = useState(0)
  if (failure === undefined) {
    const askAgain = (): void => setTimesAsked(timesAsked + 1)
    return (
      <Attempt key={timesAsked} {...props} asksAgain={timesAsked > 0} onAskAgain={askAgain} onFailure={setFailure} />
    )
  }
  return (
    <div className="flex flex-col gap-2 py-1.5">
      <Banner tone="attention" actions={<Button onClick={() => setFailure(undefined)}>Load it again</Button>}>
        The tool's app cannot be shown, so here is its plain result. {messageOf(failure)}
      </Banner>
      <Parts parts={props.parts} />
    </div>
  )
}
