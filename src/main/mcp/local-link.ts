import { setTimeout as sleep } from 'node:timers/promises'
import {
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Transport,
} from '@modelcontextprotocol/client'
import { execa } from 'execa'
import { isObject } from '../../shared/json.ts'
import { messageOf, shorten } from '../../shared/text.ts'
import type { LocalLaunch } from '../config/launch.ts'
import type { Journal } from './journal.ts'
import { readLines } from './lines.ts'
import { type Ending, type Link, MAX_MESSAGE_BYTES, TOO_LARGE } from './link.ts'
import { guardProcessGroup } from './watchdog.ts'

const MAX_LOG_LINE_BYTES = 1024 * 1024
const LAST_LINES = 8
/** How long a server has to leave after its input ends, and again after SIGTERM. */
const GRACE_MS = 500

/** A server that prints text with no newline leaves it in front of its next message. */
const MESSAGE_START = /\{\s*"(?:jsonrpc|result|id|method|error)"\s*:/

function parseMessage(text: string): JSONRPCMessage | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isObject(value) && 'jsonrpc' in value ? (value as JSONRPCMessage) : undefined
  } catch {
    return undefined
  }
}

/** Starts a server's process. Its transports are views of that one process, so a second handshake starts no other. */
export function openLocalLink({ command, args, env, cwd }: LocalLaunch, log: Journal): Link {
  const subprocess = execa(command, args, {
    env,
    cwd,
    extendEnv: false,
    buffer: false,
    reject: false,
    killDescendants: true,
  })
  const release = guardProcessGroup(subprocess.pid)
  const ending = Promise.withResolvers<Ending>()
  const lastWords: string[] = []
  let current: Transport | undefined

  function print(source: 'stdout' | 'stderr', text: string): void {
    if (text === '') return
    log.add({ source, text })
    if (lastWords.push(shorten(text, 20_000)) > LAST_LINES) lastWords.shift()
  }

  function receive(line: string): void {
    const whole = parseMessage(line)
    const start = whole ? 0 : line.search(MESSAGE_START)
    const message = start > 0 ? parseMessage(line.slice(start)) : whole
    print('stdout', message ? line.slice(0, start) : line)
    if (message) current?.onmessage?.(message)
  }

  const printError = (text: string | Buffer): void => print('stderr', text.toString())
  readLines(subprocess.stderr, MAX_LOG_LINE_BYTES, printError, printError)
  readLines(subprocess.stdout, MAX_MESSAGE_BYTES, receive, () => {
    ending.resolve({ cause: TOO_LARGE, restart: false })
    subprocess.kill('SIGKILL')
  })

  // The exit of the first process ends the whole group: a child that it left would hold the pipes open.
  const exited = new Promise<void>((resolve) => {
    subprocess.nodeChildProcess.once('exit', resolve).once('error', () => resolve())
  })
  const gone = exited.then(async () => {
    subprocess.kill('SIGKILL')
    release()
    const result = await Promise.race([subprocess, sleep(GRACE_MS, undefined, { ref: false })])
    const { exitCode, signalCode, pid } = subprocess.nodeChildProcess
    const exit = signalCode ? `It was ended by ${signalCode}.` : `It exited with code ${exitCode}.`
    const how = pid === undefined ? `It could not be started: ${result?.originalMessage}` : exit
    const words = lastWords.length > 0 ? ` Its last words:\n${lastWords.join('\n')}` : ''
    ending.resolve({ cause: how + words, restart: true })
    current?.onclose?.()
  })

  function transport(): Transport {
    const view: Transport = {
      start: async () => void (current = view),
      send: async (message) => void subprocess.stdin.write(`${JSON.stringify(message)}\n`),
      close: async () => view.onclose?.(),
    }
    return view
  }
  // A write to a server that has gone fails; its exit is what gets reported.
  subprocess.stdin.on('error', () => {})

  return {
    // `initialize` goes first, since some older servers exit or fall silent on anything else. A server that
    // speaks only the 2026 revision answers it with an error, and is then probed in place.
    handshakes: [
      { transport, mode: 'legacy' },
      { transport, mode: 'auto', suits: (error) => error instanceof ProtocolError },
    ],
    ended: ending.promise,
    async explain(error) {
      const { exitCode, signalCode } = subprocess.nodeChildProcess
      const closed = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed
      const hasExited = exitCode !== null || signalCode !== null
      return new Error(closed || hasExited ? (await ending.promise).cause : messageOf(error))
    },
    async close() {
      const leaves = (): Promise<boolean> =>
        Promise.race([exited.then(() => true), sleep(GRACE_MS, false, { ref: false })])
      subprocess.stdin.end()
      for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await leaves())) subprocess.kill(signal)
      await gone
    },
  }
}
