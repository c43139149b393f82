import { useEffect, useState } from 'react'
import type { Channel, Input, Output } from '../shared/contract.ts'
import type { ServerSummary } from '../shared/servers.ts'
import type { SettingsView } from '../shared/settings.ts'
import { messageOf } from '../shared/text.ts'
import type { Topic } from '../shared/updates.ts'
import { type Arguments, request } from './bridge.ts'
import { type AppState, useApp } from './state.ts'

export interface Query<T> {
  value?: T
  error?: string
  /** The answer is to an earlier input. */
  isStale: boolean
}

/** The last answers of the requests that take no input, so that a page opens with something to show. */
const lastAnswers = new Map<Channel, unknown>()

/** Asks again whenever the input or the topic changes, and keeps the last answer in view meanwhile. */
export function useQuery<C extends Channel>(channel: C, input: Input<C>, topic?: Topic): Query<Output<C>> {
  const json = JSON.stringify(input) as string | undefined
  const [{ value, error, askedWith }, setAnswer] = useState<Omit<Query<Output<C>>, 'isStale'> & { askedWith?: string }>(
    {
      value: lastAnswers.get(channel) as Output<C>,
    },
  )

  useEffect(() => {
    let isCurrent = true
    let isAsking = false
    const revisionIn = ({ revisions }: AppState): number | undefined => topic && revisions[topic]

    // One request at a time, and every answer is shown, so a topic that never rests cannot starve the view.
    async function ask(): Promise<void> {
      if (isAsking) return
      isAsking = true
      const revision = revisionIn(useApp.getState())
      const answer = await request(channel, ...([json && JSON.parse(json)] as Arguments<C>)).then(
        (output) => ({ value: output }),
        (cause: unknown) => ({ error: messageOf(cause) }),
      )
      isAsking = false
      if (!json && 'value' in answer) lastAnswers.set(channel, answer.value)
      if (!isCurrent) return
      setAnswer({ ...answer, askedWith: json })
      if (revision !== revisionIn(useApp.getState())) void ask()
    }

    void ask()
    const unsubscribe = useApp.subscribe((now, before) => {
      if (revisionIn(now) !== revisionIn(before)) void ask()
    })
    return () => {
      isCurrent = false
      unsubscribe()
    }
  }, [channel, json, topic])
  return { value, error, isStale: askedWith !== json }
}

export const useSettings = (): SettingsView | undefined => useQuery('settings.get', undefined, 'settings').value
export const useServers = (): ServerSummary[] => useQuery('servers.list', undefined, 'servers').value?.servers ?? []
