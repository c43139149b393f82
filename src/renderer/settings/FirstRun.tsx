import type { ReactNode } from 'react'
import type { SettingsView } from '../../shared/settings.ts'
import { Logo } from '../ui/Logo.tsx'
import { EndpointForm } from './EndpointForm.tsx'

export function FirstRun({ settings }: { settings: SettingsView }): ReactNode {
  return (
    <div className="flex flex-1 overflow-auto p-6">
      <div className="m-auto flex w-full max-w-md flex-col gap-1">
        <Logo size={28} />
        <h1 className="mt-2 text-xl font-semibold">Welcome to Gatehouse</h1>
        <p className="mb-5 text-base text-muted">
          Claude works with your MCP servers, and you decide what may run. Connect a model to begin.
        </p>
        <EndpointForm settings={settings} />
        <p className="mt-5 border-t pt-4 text-muted">
          Get a key in the{' '}
          <a
            href="https://platform.claude.com/settings/keys"
            target="_blank"
            rel="noreferrer"
            title="https://platform.claude.com/settings/keys"
            className="text-accent underline"
          >
            Claude Console
          </a>
          . Three small servers come with the app: math, notes and docs.
        </p>
      </div>
    </div>
  )
}
