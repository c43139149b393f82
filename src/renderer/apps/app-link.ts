// The host's side of the MCP Apps protocol: JSON-RPC over postMessage, with one frame.
// The extension's own `AppBridge` would bring the whole MCP client and zod into the window for these few methods.
import type { McpUiHostContext, McpUiInitializeResult } from '@modelcontextprotocol/ext-apps'
import type { OpenedApp } from '../../shared/apps.ts'
import { isObject, type JsonObject } from '../../shared/json.ts'
import { messageOf } from '../../shared/text.ts'
import { request } from '../bridge.ts'
import { downloadWish, linkWish, messageWish, textIn, type Wish } from './wishes.ts'

const PROTOCOL_VERSION = '2026-01-26'
const [METHOD_NOT_FOUND, FAILED] = [-32601, -32000]

export interface AppEvents {
  context(): McpUiHostContext
  onReady(): void
  onHeight(height: number): void
  /** Gives whether the app now fills the window. */
  onMode(wantsFull: boolean): boolean
  /** Gives whether the user agreed. */
  onWish(wish: Wish): Promise<boolean>
  onContextForModel(text: string): void
  onSilenced(isSilenced: boolean): void
}

export interface AppLink {
  /** Tells the app of its surroundings, if they have changed. */
  refresh(): void
  close(): void
}

export function linkApp(frame: HTMLIFrameElement, app: OpenedApp, events: AppEvents): AppLink {
  const { id } = app
  let told: string | undefined
  let isReady = false
  // The frame's origin is opaque, so it cannot be named. The main process lets no other page into the frame.
  const send = (message: JsonObject): void => frame.contentWindow?.postMessage({ jsonrpc: '2.0', ...message }, '*')
  const ask = async (wish: Wish): Promise<JsonObject> => ({ isError: !(await events.onWish(wish)) })

  function refresh(): void {
    if (!isReady) return
    const params = events.context()
    if (JSON.stringify(params) !== told) send({ method: 'ui/notifications/host-context-changed', params })
    told = JSON.stringify(params)
  }

  const methods: Record<string, (params: JsonObject) => unknown> = {
    ping: () => ({}),
    'ui/initialize': (): McpUiInitializeResult => ({
      protocolVersion: PROTOCOL_VERSION,
      hostInfo: { name: 'Gatehouse', version: app.hostVersion },
      hostCapabilities: {
        serverTools: {},
        serverResources: {},
        openLinks: {},
        downloadFile: {},
        message: { text: {} },
        updateModelContext: { text: {}, structuredContent: {} },
      },
      hostContext: events.context(),
    }),
    'ui/notifications/initialized'() {
      if (isReady) return
      isReady = true
      events.onReady()
      send({ method: 'ui/notifications/tool-input', params: { arguments: app.args } })
      send({ method: 'ui/notifications/tool-result', params: app.result })
      refresh()
    },
    'ui/notifications/size-changed': ({ height }) => Number.isFinite(height) && events.onHeight(Number(height)),
    'ui/request-display-mode': ({ mode }) => ({ mode: events.onMode(mode === 'fullscreen') ? 'fullscreen' : 'inline' }),
    'ui/open-link': ({ url }) => ask(linkWish(url)),
    'ui/download-file': (params) => ask(downloadWish(params)),
    'ui/message': (params) => ask(messageWish(params)),
    'ui/update-model-context': (params) => events.onContextForModel(textIn(params)),
    async 'tools/call'({ name, arguments: args = {} }) {
      // postMessage carries more than JSON does, and the user must see what the server gets.
      const plain = JSON.parse(JSON.stringify(args)) as JsonObject
      const { result, isSilenced } = await request('apps.call', { id, tool: String(name), args: plain })
      events.onSilenced(isSilenced)
      return result
    },
    'resources/list': () => request('apps.read', { id }),
    'resources/read': ({ uri }) => request('apps.read', { id, uri: String(uri) }),
  }

  function receive({ source, data }: MessageEvent<unknown>): void {
    if (source !== frame.contentWindow || !isObject(data) || typeof data.method !== 'string') return
    const reply = (answer: JsonObject): void => {
      if (data.id !== undefined) send({ id: data.id, ...answer })
    }
    const method = Object.hasOwn(methods, data.method) ? methods[data.method] : undefined
    if (!method) return reply({ error: { code: METHOD_NOT_FOUND, message: 'Method not found' } })
    Promise.try(method, isObject(data.params) ? data.params : {}).then(
      (result) => reply({ result: result ?? {} }),
      (error: unknown) => reply({ error: { code: FAILED, message: messageOf(error) } }),
    )
  }

  addEventListener('message', receive)
  return { refresh, close: () => removeEventListener('message', receive) }
}
