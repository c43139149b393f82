import { Play } from 'lucide-react'
import { type ReactNode, useEffect, useId, useState } from 'react'
import type { CallResult } from '../../shared/calls.ts'
import type { ToolDefinition } from '../../shared/tools.ts'
import { act, useTask } from '../actions.ts'
import { OutcomeIcon, outcomeWords } from '../approval/Outcome.tsx'
import { request } from '../bridge.ts'
import { Failure } from '../ui/Banner.tsx'
import { Button } from '../ui/Button.tsx'
import { CallProgress } from '../ui/CallProgress.tsx'
import { formatDuration } from '../ui/format.ts'
import { Parts } from '../ui/Parts.tsx'
import { useSchemaForm } from '../ui/SchemaForm.tsx'

function bringIntoView(result: HTMLElement | null): void {
  result?.scrollIntoView({ block: 'nearest' })
}

/** Runs a tool by hand. The call goes through the gate like any other. */
export function TryIt({ server, tool }: { server: string; tool: ToolDefinition }): ReactNode {
  const callId = useId()
  const form = useSchemaForm(tool.inputSchema, {})
  const task = useTask()
  const [result, setResult] = useState<CallResult>()
  // Nobody would see its result once this form is gone.
  useEffect(() => () => act('call.cancel', { callId }), [callId])

  async function run(): Promise<void> {
    setResult(undefined)
    setResult(await request('server.try', { server, callId, tool: tool.name, args: form.read() }))
  }

  return (
    <div className="flex flex-col gap-3 rounded-lg border p-3">
      {form.fields}
      <Failure error={task.error} />
      <div className="flex items-center gap-2">
        {task.isBusy ? (
          <Button onClick={() => act('call.cancel', { callId })}>Cancel call</Button>
        ) : (
          <Button icon={Play} onClick={() => task.run(run)}>
            Try it
          </Button>
        )}
        {task.isBusy && <CallProgress callId={callId} />}
        {result && (
          <p role="status" className="flex items-center gap-1.5 text-xs text-muted">
            <OutcomeIcon outcome={result.outcome} />
            {[outcomeWords(result.outcome), result.durationMs && formatDuration(result.durationMs)]
              .filter(Boolean)
              .join(', ')}
          </p>
        )}
        <Button look="quiet" className="ml-auto" onClick={() => task.run(form.toggleJson)}>
          {form.isJson ? 'Edit as a form' : 'Edit as JSON'}
        </Button>
      </div>
      {result && (
        <div ref={bringIntoView} className="flex scroll-m-8 flex-col gap-3">
          <Parts parts={result.parts} />
        </div>
      )}
    </div>
  )
}
