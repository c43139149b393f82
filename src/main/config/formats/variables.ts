import type { ImportInput } from '../../../shared/import.ts'
import { isObject, type JsonObject } from '../../../shared/json.ts'

interface Scope {
  home: string
  workspace?: string
  /** VS Code's `inputs`, by id. */
  declared: Map<unknown, JsonObject>
  /** Records a question, and gives the `${input:ID}` that stands for its answer. */
  ask: (input: ImportInput) => string
}

/** `$NAME` as `${NAME}`. */
export function braceVariables(text: string): string {
  return text.replace(/\$([A-Za-z_]\w*)/g, '${$1}')
}

/** Leaves the variables that Gatehouse expands, fills in the known folders, and asks for the rest. */
export function convertVariables(text: string, scope: Scope): string {
  return text.replace(/\$\{([^{}]+)\}/g, (reference, name: string) => convert(name, scope) ?? reference)
}

function convert(name: string, { home, workspace, declared, ask }: Scope): string | undefined {
  switch (name) {
    case 'userHome':
      return home
    case 'workspaceFolder':
    case 'workspaceRoot':
      return workspace ?? ask({ id: 'workspaceFolder', label: 'Project folder', secret: false })
    case 'workspaceFolderBasename':
      return workspace?.split(/[\\/]/).at(-1) ?? ask({ id: name, label: 'Name of the project folder', secret: false })
    case 'CLAUDE_PROJECT_DIR':
      return workspace
    case 'pathSeparator':
    case '/':
      return home.includes('\\') ? '\\' : '/'
  }
  const [, kind, argument = ''] = /^(\w+):(?!-)(.*)$/s.exec(name) ?? []
  switch (kind) {
    case 'input':
      return ask(describeInput(argument, declared.get(argument)))
    case 'file':
      return ask({ id: name, label: `Contents of ${argument}`, secret: true })
    // A config from elsewhere must not be able to name a secret that is stored here.
    case 'secret':
      return ask({ id: name, label: `Secret ${argument}`, secret: true })
    case 'command':
    case 'config':
    case 'workspaceFolder':
      return ask({ id: name, label: `Value of ${name}`, secret: false })
    default:
      return undefined
  }
}

function describeInput(id: string, declared: JsonObject | undefined): ImportInput {
  // With nothing known of a value, treating it as a secret is the safe mistake.
  if (!declared) return { id, label: id, secret: true }
  const { description, password, type, options, default: preset } = declared
  const choices = (Array.isArray(options) ? options : [])
    .map((option: unknown) => (isObject(option) ? option.value : option))
    .filter((option) => typeof option === 'string')
  return {
    id,
    label: typeof description === 'string' && description ? description : id,
    secret: Boolean(password) || type === 'command',
    ...(choices.length > 0 ? { options: choices } : {}),
    ...(typeof preset === 'string' || typeof preset === 'number' ? { default: String(preset) } : {}),
  }
}
