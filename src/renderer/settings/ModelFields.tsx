import type { ReactNode } from 'react'
import type { ChatOptions } from '../../shared/chats.ts'
import { EFFORTS } from '../../shared/models.ts'
import { useQuery } from '../query.ts'
import { useCommit } from '../ui/commit.ts'
import { Field, Select } from '../ui/Field.tsx'
import { modelLabel } from '../ui/format.ts'

type ModelChoice = Pick<ChatOptions, 'model' | 'effort' | 'instructions'>

interface ModelFieldsProps {
  chosen: ModelChoice
  /** What holds where nothing is chosen. */
  inherited: ModelChoice & { model: string }
  onChange: (change: ModelChoice) => void
}

/** The same three fields serve Settings and a single chat. */
export function ModelFields({ chosen, inherited, onChange }: ModelFieldsProps): ReactNode {
  const { value: models, error } = useQuery('models.list', undefined, 'settings')
  const current = models?.find(({ id }) => id === (chosen.model ?? inherited.model))
  const options = models?.map(({ id, name }) => [id, name] as const) ?? []
  if (chosen.model && !current) options.push([chosen.model, chosen.model])
  const efforts = current?.efforts ?? EFFORTS
  const modelBox = useCommit((model) => onChange({ model: model.trim() || undefined }))
  const instructionsBox = useCommit((instructions) => onChange({ instructions: instructions || undefined }))

  return (
    <>
      <Field label="Model" hint={error && `The list of models could not be had. ${error}`}>
        {models?.length === 0 || error ? (
          <input placeholder={inherited.model} defaultValue={chosen.model} {...modelBox} className="input machine" />
        ) : (
          <Select
            value={chosen.model ?? ''}
            options={[['', `Default (${modelLabel(inherited.model)})`], ...options]}
            onChange={(model) => onChange({ model: model || undefined })}
          />
        )}
      </Field>
      <Field label="Effort" hint={efforts.length === 0 && 'This model has no effort setting.'}>
        <Select
          disabled={efforts.length === 0}
          value={chosen.effort ?? ''}
          options={[
            ['', `Default (${inherited.effort ?? "the model's own"})`],
            ...efforts.map((effort) => [effort, effort] as const),
          ]}
          onChange={(effort) => onChange({ effort: effort || undefined })}
        />
      </Field>
      <Field label="Instructions">
        <textarea
          dir="auto"
          placeholder={inherited.instructions || 'How Claude should work and answer'}
          defaultValue={chosen.instructions}
          {...instructionsBox}
          className="input field-sizing-content max-h-60 min-h-16 resize-none"
        />
      </Field>
    </>
  )
}
