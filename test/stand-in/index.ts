// A strict stand-in for the Messages API: it streams scripted replies and refuses what the real one refuses.
export { model } from './models.ts'
export { call, lastUserText, rawCall, reply, text, thinking, toolResults } from './script.ts'

export { startStandIn } from './server.ts'
export type { StandIn } from './server.ts'
