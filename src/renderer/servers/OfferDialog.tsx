// Fills in a prompt or previews a resource, and puts it into the message box.
import { type ReactNode, useEffect, useId, useRef, useState } from 'react'
import type { Input } from '../../shared/contract.ts'
import type { CompletionTarget, PromptInfo, ResourceInfo } from '../../shared/offers.ts'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { addToDraft } from '../chat/draft.ts'
import { useQuery } from '../query.ts'
import { goTo } from '../state.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { useChoices } from '../ui/Choices.tsx'
import { Loading } from '../ui/Empty.tsx'
import { Field } from '../ui/Field.tsx'
import { Modal } from '../ui/Modal.tsx'
import { Parts } from '../ui/Parts.tsx'

export type Offer = { server: string } & ({ prompt: PromptInfo } | { resource: ResourceInfo })
type Values = Record<string, string>

interface ArgumentProps {
  server: string
  target: CompletionTarget
  argument: PromptInfo['arguments'][number]
  values: Values
  /** Only the field that was last in focus shows its completions. */
  isActive: boolean
  onFocus: () => void
  onChange: (value: string) => void
}

function Argument({ server, target, argument, values, isActive, onFocus, onChange }: ArgumentProps): ReactNode {
  const { name, description, required } = argument
  const value = values[name] ?? ''
  const completions = useQuery('offers.complete', { server, target, name, values }).value ?? []
  // Once the value is whole, Enter goes to the form again.
  const offered = isActive && !completions.includes(value) ? [...new Set(completions)] : []
  const choices = useChoices(
    useId(),
    `Values for ${name}`,
    offered.map((label) => ({ key: label, label, choose: () => onChange(label) })),
    offered[0]?.toLowerCase().startsWith(value.toLowerCase()),
  )
  return (
    <div>
      <Field label={name} hint={[required && 'Required.', description].filter(Boolean).join(' ')}>
        <input
          required={required}
          spellCheck={false}
          value={value}
          onFocus={onFocus}
          onKeyDown={choices.onKeyDown}
          onChange={(event) => onChange(event.target.value)}
          {...choices.inputProps}
          className="input"
        />
      </Field>
      <div className="mt-1.5 rounded-md border p-1 empty:hidden">{choices.list}</div>
    </div>
  )
}

function Preview(resource: Input<'offers.read'>): ReactNode {
  const { value: parts, error } = useQuery('offers.read', resource, 'offers')
  return parts ? <Parts parts={parts} /> : error ? <Failure error={error} /> : <Loading />
}

interface OfferDialogProps {
  offer: Offer
  chatId: string
  /** Called just before the offer goes into the message box. */
  onUse?: () => void
  onClose: () => void
}

export function OfferDialog({ offer, chatId, onUse, onClose }: OfferDialogProps): ReactNode {
  const { server } = offer
  const [values, setValues] = useState<Values>({})
  const [previewed, setPreviewed] = useState<Values>()
  const [active, setActive] = useState(0)
  const task = useTask()
  // A slow server may answer after the user has closed this and written on.
  const isOpen = useRef(true)
  useEffect(() => () => void (isOpen.current = false), [])
  const isPrompt = 'prompt' in offer
  const { name, description } = isPrompt ? offer.prompt : offer.resource
  const target: CompletionTarget = isPrompt
    ? { type: 'ref/prompt', name }
    : { type: 'ref/resource', uri: offer.resource.uri }
  const args = isPrompt ? offer.prompt.arguments : offer.resource.variables.map((variable) => ({ name: variable }))
  const isTemplate = !isPrompt && args.length > 0

  async function use(): Promise<void> {
    const draft = isPrompt
      ? await request('offers.prompt', { server, chatId, name, values })
      : {
          text: '',
          attachments: await request('offers.read', {
            server,
            chatId,
            uri: offer.resource.uri,
            values: isTemplate ? values : undefined,
          }),
        }
    if (!isOpen.current) return
    onUse?.()
    addToDraft(chatId, draft)
    onClose()
    goTo({ name: 'chat' })
  }

  function setValue(argument: string, value: string): void {
    const { [argument]: _old, ...others } = values
    setValues(value ? { ...others, [argument]: value } : others)
  }

  const actions = (
    <>
      {isTemplate && <Button onClick={() => setPreviewed(values)}>Preview</Button>}
      <Button look="primary" type="submit" disabled={task.isBusy}>
        {isPrompt ? 'Use prompt' : 'Attach'}
      </Button>
    </>
  )
  return (
    <Modal
      title={`${server} · ${name}`}
      onClose={onClose}
      onSubmit={() => task.run(use)}
      error={task.error}
      actions={actions}
    >
      <div className="wrap-anywhere text-muted">
        {description}
        <p className={isPrompt ? 'text-xs' : 'machine'}>
          {isPrompt ? 'It goes into the message box, for you to read and send.' : offer.resource.uri}
        </p>
      </div>
      {args.map((argument, index) => (
        <Argument
          key={argument.name}
          server={server}
          target={target}
          argument={argument}
          values={values}
          isActive={index === active}
          onFocus={() => setActive(index)}
          onChange={(value) => setValue(argument.name, value)}
        />
      ))}
      {!isPrompt && (!isTemplate || previewed) && (
        <Preview server={server} uri={offer.resource.uri} values={previewed} />
      )}
    </Modal>
  )
}
