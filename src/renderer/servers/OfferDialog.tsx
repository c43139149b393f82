// Fills in a prompt or previews a resource, and puts it into the message box.
import { type ReactNode, useId, useState } from 'react'
import type { Input } from '../../shared/contract.ts'
import type { CompletionTarget, PromptInfo, ResourceInfo } from '../../shared/offers.ts'
import { useTask } from '../actions.ts'
import { request } from '../bridge.ts'
import { addToDraft } from '../chat/draft.ts'
import { useQuery } from '../query.ts'
import { goTo } from '../state.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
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
  onChange: (value: string) => void
}

function Argument({
  server,
  target,
  argument: { name, description, required },
  values,
  onChange,
}: ArgumentProps): ReactNode {
  const list = useId()
  const completions = useQuery('offers.complete', { server, target, name, values }).value ?? []
  return (
    <div>
      <Field label={name} hint={[required && 'Required.', description].filter(Boolean).join(' ')}>
        <input
          list={list}
          required={required}
          value={values[name] ?? ''}
          onChange={(event) => onChange(event.target.value)}
          className="input"
        />
      </Field>
      <datalist id={list}>
        {completions.map((value, index) => (
          <option key={index} value={value} />
        ))}
      </datalist>
    </div>
  )
}

function Preview(resource: Input<'offers.read'>): ReactNode {
  const { value: parts, error } = useQuery('offers.read', resource, 'offers')
  return parts ? <Parts parts={parts} /> : error ? <Failure error={error} /> : <Loading />
}

export default function OfferDialog({
  offer,
  chatId,
  onClose,
}: {
  offer: Offer
  chatId: string
  onClose: () => void
}): ReactNode {
  const { server } = offer
  const [values, setValues] = useState<Values>({})
  const [previewed, setPreviewed] = useState<Values>()
  const task = useTask()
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
      {args.map((argument) => (
        <Argument
          key={argument.name}
          server={server}
          target={target}
          argument={argument}
          values={values}
          onChange={(value) => setValue(argument.name, value)}
        />
      ))}
      {!isPrompt && (!isTemplate || previewed) && (
        <Preview server={server} uri={offer.resource.uri} values={previewed} />
      )}
    </Modal>
  )
}
