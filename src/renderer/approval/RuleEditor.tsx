import { Plus, X } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { describeRule } from '../../shared/rule-wording.ts'
import type { Condition, RuleDraft } from '../../shared/rules.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { Banner } from '../ui/Banner.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Exact } from '../ui/Exact.tsx'
import { Checkbox, Select } from '../ui/Field.tsx'
import { conditionText, proposeCondition, readCondition } from './condition-text.ts'

const TESTS = [
  ['equals', 'is exactly'],
  ['one-of', 'is one of'],
  ['in-folder', 'is inside the folder'],
  ['on-host', 'is an address on'],
  ['anything', 'is anything'],
] as const
const HINTS = {
  equals: 'A value',
  'one-of': 'One value on each line',
  'in-folder': 'The whole path of a folder',
  'on-host': 'example.com',
}

interface ConditionRowProps {
  condition: Condition
  example: JsonObject
  names: string
  onChange: (condition: Condition | undefined) => void
}

function ConditionRow({ condition, example, names, onChange }: ConditionRowProps): ReactNode {
  const { argument, test } = condition
  return (
    <li className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_minmax(0,4fr)_auto] items-start gap-1.5">
      <input
        aria-label="Argument"
        placeholder="argument"
        list={names}
        value={argument}
        onChange={(event) => onChange({ ...condition, argument: event.target.value })}
        className="input machine"
      />
      <Select
        aria-label={`Test for ${argument}`}
        value={test}
        options={TESTS}
        onChange={(next) => onChange(proposeCondition(argument, next, example[argument]))}
      />
      {test === 'anything' ? (
        <span />
      ) : (
        // Uncontrolled, so that what is typed is not reworded under the user's hands.
        <textarea
          key={test}
          aria-label={`Value for ${argument}`}
          placeholder={HINTS[test]}
          rows={1}
          spellCheck={false}
          defaultValue={conditionText(condition)}
          onChange={(event) => onChange(readCondition(argument, test, event.target.value))}
          className="input machine field-sizing-content max-h-24 resize-none"
        />
      )}
      <IconButton icon={X} label={`Remove the condition on ${argument}`} onClick={() => onChange(undefined)} />
    </li>
  )
}

interface RuleEditorProps {
  rule: RuleDraft
  onChange: (rule: RuleDraft) => void
  tools: ToolDefinition[]
  /** The arguments of the call that the rule is made from. */
  example?: JsonObject
}

export function RuleEditor({ rule, onChange, tools, example = {} }: RuleEditorProps): ReactNode {
  const names = useId()
  const { conditions, tool } = rule
  const toolNames = [...new Set([...tools.map(({ name }) => name), ...(tool ? [tool] : [])])]
  const argumentNames = tools
    .filter(({ name }) => name === (tool ?? name))
    .flatMap(({ inputSchema: { properties } }) => Object.keys(isObject(properties) ? properties : {}))
  const unknown = conditions
    .map(({ argument }) => argument)
    .filter((name) => name && !argumentNames.includes(name) && !(name in example))
  const anyArguments = { conditions: [], noOtherArguments: false }

  return (
    <div className="flex flex-col gap-3">
      <p role="status" className="rounded-md bg-accent-soft px-3 py-2 text-base wrap-anywhere">
        <Exact text={describeRule(rule)} />
      </p>
      <Select
        aria-label="Tool"
        value={tool ?? ''}
        options={[...toolNames.map((name) => [name, `Only ${name}`] as const), ['', `Every tool of ${rule.server}`]]}
        onChange={(name) => onChange(name ? { ...rule, tool: name } : { ...rule, ...anyArguments, tool: undefined })}
      />
      {conditions.length > 0 && (
        <ul key={conditions.length} aria-label="Conditions" className="flex flex-col gap-1.5">
          {conditions.map((condition, index) => (
            <ConditionRow
              key={index}
              condition={condition}
              example={example}
              names={names}
              onChange={(next) =>
                onChange({ ...rule, conditions: next ? conditions.with(index, next) : conditions.toSpliced(index, 1) })
              }
            />
          ))}
        </ul>
      )}
      {unknown.length > 0 && (
        <Banner tone="attention">
          No tool here declares the argument {unknown.join(' or ')}, so this rule may never apply.
        </Banner>
      )}
      <datalist id={names}>
        {[...new Set(argumentNames)].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Button
          look="quiet"
          icon={Plus}
          onClick={() => onChange({ ...rule, conditions: [...conditions, proposeCondition('', 'equals', undefined)] })}
        >
          Add a condition
        </Button>
        {conditions.length > 0 && (
          <Button look="quiet" onClick={() => onChange({ ...rule, ...anyArguments })}>
            Any arguments
          </Button>
        )}
        <span className="flex-1" />
        {rule.effect === 'allow' && (
          <Checkbox
            label="No other arguments"
            checked={rule.noOtherArguments ?? false}
            onChange={(noOtherArguments) => onChange({ ...rule, noOtherArguments })}
          />
        )}
      </div>
    </div>
  )
}
