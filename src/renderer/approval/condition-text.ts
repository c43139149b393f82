// A condition's value as the text of its box, and back.
import type { Condition } from '../../shared/rules.ts'

/** `5` and `true` are a number and a boolean. Quoted, or if it is no JSON at all, it is text. */
function readValue(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

function valueText(value: unknown): string {
  return typeof value === 'string' && readValue(value) === value && !/[\r\n]/.test(value)
    ? value
    : JSON.stringify(value)
}

/** An empty line is no value, so an empty text is quoted. */
const lineFor = (value: unknown): string => valueText(value) || '""'

export function conditionText(condition: Condition): string {
  switch (condition.test) {
    case 'equals':
      return valueText(condition.value)
    case 'one-of':
      return condition.values.map(lineFor).join('\n')
    case 'in-folder':
      return condition.folder
    case 'on-host':
      return condition.host
    case 'anything':
      return ''
  }
}

export function readCondition(argument: string, test: Condition['test'], text: string): Condition {
  switch (test) {
    case 'equals':
      return { argument, test, value: readValue(text) }
    case 'one-of':
      return { argument, test, values: text.split('\n').filter(Boolean).map(readValue) }
    case 'in-folder':
      return { argument, test, folder: text }
    case 'on-host':
      return { argument, test, host: text }
    case 'anything':
      return { argument, test }
  }
}

/** The narrowest condition of this kind that the example fits. */
export function proposeCondition(argument: string, test: Condition['test'], example: unknown = ''): Condition {
  const members: unknown[] = [example].flat()
  const first = typeof members[0] === 'string' ? members[0] : ''
  if (test === 'in-folder') return readCondition(argument, test, first.replace(/(?<=.)[\\/][^\\/]*$/, ''))
  if (test === 'on-host') return readCondition(argument, test, URL.parse(first)?.host ?? '')
  return readCondition(argument, test, test === 'one-of' ? members.map(lineFor).join('\n') : valueText(example))
}
