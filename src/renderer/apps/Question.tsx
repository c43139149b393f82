import { type ReactNode, useEffect, useRef } from 'react'
import { Buttons, useArmed } from '../approval/Panel.tsx'
import { Button } from '../ui/Button.tsx'

interface QuestionProps {
  title: string
  no: string
  yes: string
  onAnswer: (isYes: boolean) => void
  children: ReactNode
}

/** Asks within an app's card, so that an app that keeps asking is in the way of nothing else. */
export function Question({ title, no, yes, onAnswer, children }: QuestionProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const disabled = !useArmed()
  useEffect(() => {
    const card = element.current?.parentElement
    if (card?.querySelector('iframe') === document.activeElement) element.current?.scrollIntoView({ block: 'nearest' })
  }, [])

  return (
    <div ref={element} role="group" aria-label={title} className="flex shrink-0 flex-col gap-2 border-t bg-raised p-3">
      <p role="status" className="font-medium">
        {title}
      </p>
      <div tabIndex={0} className="max-h-40 overflow-auto">
        {children}
      </div>
      <Buttons>
        <Button disabled={disabled} onClick={() => onAnswer(false)}>
          {no}
        </Button>
        <Button look="primary" disabled={disabled} onClick={() => onAnswer(true)}>
          {yes}
        </Button>
      </Buttons>
    </div>
  )
}
