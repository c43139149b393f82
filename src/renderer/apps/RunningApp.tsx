import { Maximize2, MessageSquarePlus, Minimize2 } from 'lucide-react'
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { OpenedApp } from '../../shared/apps.ts'
import { act } from '../actions.ts'
import { addToDraft } from '../chat/draft.ts'
import { useApp } from '../state.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { showProblem } from '../ui/toast-store.ts'
import { linkApp } from './app-link.ts'
import { AppCard } from './AppCard.tsx'
import { useFocusInView } from './focus.ts'
import { darkScheme, hostContext, MAX_INLINE_HEIGHT } from './host-context.ts'
import { watchApp } from './watch.ts'
import type { Wish } from './wishes.ts'
import { grant, WishQuestion } from './WishQuestion.tsx'

const [MIN_HEIGHT, FIRST_HEIGHT] = [32, 240]

interface RunningAppProps {
  chatId: string
  app: OpenedApp
  url: string
  actions: ReactNode
  onFailure: (cause: string) => void
}

export function RunningApp({ chatId, app, url, actions, onFailure }: RunningAppProps): ReactNode {
  const card = useRef<HTMLElement>(null)
  const frame = useRef<HTMLIFrameElement>(null)
  const [height, setHeight] = useState(FIRST_HEIGHT)
  const [isReady, setReady] = useState(false)
  const [isFull, setFull] = useState(false)
  const [isSilenced, setSilenced] = useState(false)
  const [forModel, setForModel] = useState('')
  const [asked, setAsked] = useState<{ key: string; wish: Wish; answer: (isYes: boolean) => void }>()
  const isUserWanted = useApp((state) => state.pending.length > 0)
  const fillsWindow = useEffectEvent(() => isFull)
  const fail = useEffectEvent(onFailure)

  // Before the first paint, so that nothing the frame says is missed.
  useLayoutEffect(() => {
    const element = frame.current!
    let hasStarted = false
    let isAsking = false
    const link = linkApp(element, app, {
      context: () => hostContext(element, fillsWindow()),
      onReady: () => setReady((hasStarted = true)),
      onHeight: (wanted) => fillsWindow() || setHeight(Math.min(Math.max(wanted, MIN_HEIGHT), MAX_INLINE_HEIGHT)),
      onMode(wantsFull) {
        // Only an app that the user is working in may take the window.
        const next = wantsFull && (fillsWindow() || document.activeElement === element)
        setFull(next)
        return next
      },
      async onWish(wish) {
        if (isAsking) return false
        isAsking = true
        const isYes = await new Promise<boolean>((answer) => setAsked({ key: crypto.randomUUID(), wish, answer }))
        isAsking = false
        setAsked(undefined)
        if (isYes && wish.kind === 'message') setFull(false)
        if (isYes) await grant(wish, chatId).catch(showProblem)
        return isYes
      },
      onContextForModel: setForModel,
      onSilenced: setSilenced,
    })
    const refresh = (): void => link.refresh()
    const resizes = new ResizeObserver(refresh)
    resizes.observe(element)
    darkScheme.addEventListener('change', refresh)
    const stopWatching = watchApp(
      app.id,
      () => hasStarted,
      (cause) => fail(cause),
    )
    return () => {
      stopWatching()
      darkScheme.removeEventListener('change', refresh)
      resizes.disconnect()
      link.close()
    }
  }, [app, chatId])

  // While anything waits for the user, the app gives up all but the conversation's place.
  const place = isFull ? (isUserWanted ? 'conversation' : 'window') : 'inline'
  useFocusInView(card, place, () => setFull(false))

  function addContext(): void {
    addToDraft(chatId, { text: forModel, attachments: [] })
    setForModel('')
    setFull(false)
  }

  function letAsk(): void {
    act('apps.letAsk', { id: app.id })
    setSilenced(false)
  }

  const ownActions = (
    <>
      {!isReady && <span role="status">Starting…</span>}
      {forModel && (
        <Button look="quiet" icon={MessageSquarePlus} className="h-7!" onClick={addContext}>
          Add its note to my message
        </Button>
      )}
      {actions}
      <IconButton
        icon={isFull ? Minimize2 : Maximize2}
        label={isFull ? 'Back to the chat' : 'Fill the window with the app'}
        onClick={() => setFull(!isFull)}
      />
    </>
  )
  return (
    <div style={{ minHeight: isFull ? height : undefined }}>
      <AppCard
        ref={card}
        server={app.server}
        place={place}
        tabIndex={-1}
        actions={ownActions}
        onKeyDown={(event) => event.key === 'Escape' && setFull(false)}
      >
        {/* With one colour scheme named, a page that knows no dark theme gets a white ground and stays legible. */}
        <iframe
          ref={frame}
          src={url}
          title={`App of ${app.server}`}
          sandbox="allow-scripts allow-forms"
          allow="focus-without-user-activation 'none'"
          referrerPolicy="no-referrer"
          style={{ height: isFull ? undefined : height }}
          className={`box-content min-h-0 w-full border-t scheme-light dark:scheme-dark ${isFull ? 'flex-1' : ''}`}
        />
        {isSilenced && (
          <div className="border-t p-1.5">
            <Banner tone="info" actions={<Button onClick={letAsk}>Let it ask again</Button>}>
              You turned down a call of this app, so it asks no more.
            </Banner>
          </div>
        )}
        {asked && <WishQuestion key={asked.key} wish={asked.wish} onAnswer={asked.answer} />}
      </AppCard>
    </div>
  )
}
