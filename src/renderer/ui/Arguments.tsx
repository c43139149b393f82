import { Fragment, memo, type ReactNode } from 'react'
import { editIn, writeIn } from '../../shared/edits.ts'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { count, shorten } from '../../shared/text.ts'
import { Diff } from './Diff.tsx'
import { Exact, ExactBlock } from './Exact.tsx'
import { propertyOf } from './schema-form.ts'

/** A value with more members than this, or this deep, is shown as JSON text, which is cheap at any size. */
const MAX_MEMBERS = 300
const MAX_DEPTH = 4
const INLINE_CHARACTERS = 200

function membersIn(value: unknown): number {
  return typeof value === 'object' && value
    ? Object.values(value).reduce<number>((sum, item) => sum + membersIn(item), 1)
    : 1
}

const Note = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="font-sans text-xs text-muted">{children}</span>
)

function Text({ text }: { text: string }): ReactNode {
  if (text.length <= INLINE_CHARACTERS && !text.includes('\n')) {
    return (
      <div dir="ltr" className="machine">
        <span className="text-muted">"</span>
        <bdi dir="ltr">
          <Exact text={text} />
        </bdi>
        <span className="text-muted">"</span>
      </div>
    )
  }
  return (
    <>
      <Note>
        text, {count(text.replace(/\n$/, '').split('\n').length, 'line')}, {count(text.length, 'character')}
      </Note>
      <ExactBlock text={text} className="rounded-md bg-sunken px-2 py-1" />
    </>
  )
}

function Value({ value, schema, depth }: { value: unknown; schema: JsonObject; depth: number }): ReactNode {
  if (typeof value === 'string') return <Text text={value} />
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) {
    const type = value === null ? '' : Array.isArray(value) ? 'empty list' : typeof value
    return (
      <div className="machine">
        <span className="text-accent">{JSON.stringify(value)}</span> <Note>{type}</Note>
      </div>
    )
  }
  if (depth === MAX_DEPTH || membersIn(value) > MAX_MEMBERS) return <AsJson value={value} />
  if (isObject(value)) return <Fields args={value} schema={schema} depth={depth + 1} />
  const items = isObject(schema.items) ? schema.items : {}
  return (
    <>
      <Note>list of {(value as unknown[]).length}</Note>
      <ol className="flex flex-col gap-1">
        {(value as unknown[]).map((item, index) => (
          <li key={index} className="min-w-0 border-l-2 pl-2">
            {/* What the members' fields mean is said once. */}
            <Value value={item} schema={index === 0 ? items : {}} depth={depth + 1} />
          </li>
        ))}
      </ol>
    </>
  )
}

export function AsJson({ value }: { value: unknown }): ReactNode {
  return <ExactBlock text={JSON.stringify(value, null, 2)} className="rounded-md bg-sunken px-2 py-1" />
}

interface ArgumentsProps {
  args: JsonObject
  schema?: JsonObject
  /** The text of the file that the call would write, as it is now. */
  currentFile?: string
}

function Fields({ args, schema = {}, currentFile, depth }: ArgumentsProps & { depth: number }): ReactNode {
  const edit = editIn(args)
  const content = currentFile === undefined ? undefined : writeIn(args)?.content

  function valueOf(name: string): ReactNode {
    if (name === edit?.before) return <Diff before={args[name] as string} after={args[edit.after] as string} />
    if (name !== content) return <Value value={args[name]} schema={propertyOf(schema, name)} depth={depth} />
    return (
      <>
        <Note>Compared with the file on this computer. Claude does not see this.</Note>
        <Diff before={currentFile ?? ''} after={args[name] as string} />
      </>
    )
  }

  return (
    <dl className="grid min-w-0 grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      {Object.keys(args)
        .filter((name) => name !== edit?.after)
        .map((name) => {
          const { title, description } = propertyOf(schema, name)
          const about = [title, description]
            .filter((text) => typeof text === 'string' && text.toLowerCase() !== name.toLowerCase())
            .join(': ')
          return (
            <Fragment key={name}>
              <dt className={`machine text-muted ${name === edit?.before ? 'pt-1' : ''}`}>
                <Exact text={name === edit?.before ? `− ${name}\n+ ${edit.after}` : name} />
              </dt>
              <dd className="min-w-0">
                {valueOf(name)}
                {about && name !== edit?.before && (
                  <p title={about} className="text-xs wrap-anywhere text-muted">
                    <Exact text={shorten(about, 160)} />
                  </p>
                )}
              </dd>
            </Fragment>
          )
        })}
    </dl>
  )
}

/** A call's arguments, all of them, with their types in view. */
export const Arguments = memo(function Arguments(props: ArgumentsProps): ReactNode {
  const size = Object.keys(props.args).length
  if (size === 0) return <p className="text-muted">No arguments.</p>
  return size > MAX_MEMBERS ? <AsJson value={props.args} /> : <Fields {...props} depth={0} />
})
