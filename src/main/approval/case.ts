// Holds a call against its server and tool as they are now.
import { untilAborted } from '../../shared/abort.ts'
import type { JsonObject } from '../../shared/json.ts'
import { isToolOn } from '../../shared/servers.ts'
import { isVisibleTo, type ToolDefinition } from '../../shared/tools.ts'
import type { Connection } from '../mcp/connection.ts'
import type { Servers } from '../mcp/servers.ts'
import { checkAgainstSchema } from '../tools/validate.ts'
import { concernWith, type Surroundings } from './concerns.ts'
import type { Inbox } from './inbox.ts'
import { createLocator } from './paths.ts'
import { decide, type Verdict } from './policy.ts'
import type { CallRequest } from './request.ts'
import { type Rules, type Subject, toolDigest } from './rules.ts'

export interface CaseOptions {
  servers: Servers
  rules: Rules
  inbox: Inbox
  surroundings: Surroundings
}

interface LiveTool {
  subject: Subject
  tool: ToolDefinition
  /** What an approval is for. If this changes before the call starts, the approval no longer counts. */
  identity: string
}

export interface Case extends LiveTool {
  args: JsonObject
  /** The policy's verdict as of now. */
  judge(): Verdict
}

/** Starts the server if need be, and has `work` done with the tool, if the caller may use it. */
export function withLiveTool<T>(
  { origin, server: name, tool: toolName, chatId, callId, signal }: CallRequest,
  { servers, inbox }: CaseOptions,
  work: (live: LiveTool, connection: Connection) => T | Promise<T>,
): Promise<T> {
  const server = servers.get(name)
  const askSignIn = async (): Promise<boolean> =>
    (await inbox.ask({ kind: 'sign-in', server: name, chatId, callId }, signal)).signedIn

  async function find(connection: Connection): Promise<T> {
    const { tools } = await untilAborted(connection.facts(), signal)
    const { config } = server.entry()
    const tool = tools.find((each) => each.name === toolName)
    if (!tool || (origin !== 'try-it' && !isVisibleTo(tool, origin))) {
      throw new Error(`"${name}" has no tool named "${toolName}".`)
    }
    if (!isToolOn(config, toolName)) throw new Error('The user has switched this tool off.')
    const configDigest = connection.launch.digest
    const identity = `${configDigest} ${toolDigest(tool)}`
    return work({ subject: { config, configDigest, tools }, tool, identity }, connection)
  }
  return server.use(find, signal, askSignIn)
}

export function examine(request: CallRequest, args: JsonObject, options: CaseOptions): Promise<Case> {
  const { origin, chatId, server } = request
  const { rules, surroundings } = options
  return withLiveTool(request, options, (live, { launch }) => {
    const { tool } = live
    const check = checkAgainstSchema(tool.inputSchema, args)
    if (check.kind === 'invalid') throw new Error(`The arguments do not fit the tool's schema.\n${check.problems}`)
    const doubt = check.kind === 'unchecked' ? `Its arguments could not be checked. ${check.reason}` : undefined
    const cwd = launch.kind === 'local' ? launch.cwd : surroundings.home
    const call = { origin, chatId, server, tool, args, configDigest: launch.digest, toolDigest: toolDigest(tool) }

    function judge(): Verdict {
      const locate = createLocator()
      const concern = concernWith(args, cwd, surroundings, locate) ?? doubt ?? request.concern
      return decide({ ...call, concern }, rules.all(), locate)
    }
    return { ...live, args, judge }
  })
}
