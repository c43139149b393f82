import { useEffect, useState } from 'react'
import type { Channel, Input, Output } from '../shared/contract.ts'
import type { ServerSummary } from '../shared/servers.ts'
import type { SettingsView } from '../shared/settings.ts'
import { messageOf } from '../shared/text.ts'
import type { Topic } from '../shared/updates.ts'
import { type Arguments, request } from './bridge.ts'
import { useApp } from './state.ts'

export interface Query<T> {
  value?: T
  error?: string
}

/** The last answers of the requests that take no input, so that a page opens with something to show. */
const lastAnswers = new Map<Channel, unknown>()

/** Asks again whenever the input or the topic changes, and keeps the last answer in view meanwhile. */
export function useQuery<C extends Channel>(channel: C, input: Input<C>, topic?: Topic): Query<Output<C>> {
  const [query, setQuery] = useState<Query<Output<C>>>({ value: lastAnswers.get(channel) as Output<C> })
  const revision = useApp((state) => topic && state.revisions[topic])
  const json = JSON.stringify(input) as string | undefined

  useEffect(() => {
    let isCurrent = true
    request(channel, ...([json && JSON.parse(json)] as Arguments<C>)).then(
      (value) => {
        if (!json) lastAnswers.set(channel, value)
        if (isCurrent) setQuery({ value })
      },
      (error: unknown) => isCurrent && setQuery({ error: messageOf(error) }),
    )
    return () => void (isCurrent = false)
  }, [channel, json, revision])
  return query
}

export const useSettings = (): SettingsView | undefined => useQuery('settings.get', undefined, 'settings').value
export const useServers = (): ServerSummary[] => useQuery('servers.list', undefined, 'servers').value?.servers ?? []
