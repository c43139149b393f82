import type { Bridge, Channel, Input, Output } from '../shared/contract.ts'

const bridge = (globalThis as unknown as { gatehouse: Bridge<File> }).gatehouse

export const subscribe: Bridge['subscribe'] = (listener) => bridge.subscribe(listener)
export const pathOf = (file: File): string => bridge.pathOf(file)

export type Arguments<C extends Channel> = undefined extends Input<C> ? [] : [input: Input<C>]

export async function request<C extends Channel>(channel: C, ...[input]: Arguments<C>): Promise<Output<C>> {
  const response = await bridge.invoke(channel, input)
  if ('error' in response) throw new Error(response.error)
  return response.value as Output<C>
}
