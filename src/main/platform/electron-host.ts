import { homedir } from 'node:os'
import { join } from 'node:path'
import { app, type BrowserWindow, dialog, shell } from 'electron'
import ElectronStore from 'electron-store'
import { messageOf } from '../../shared/text.ts'
import type { Publish } from '../../shared/updates.ts'
import type { ServeApp } from '../apps/frames.ts'
import type { Store } from '../config/store.ts'
import type { Host } from '../host.ts'
import { loadInOwnTurn } from '../own-turn.ts'
import { fitImage } from './images.ts'
import { keyring } from './keyring.ts'
import { OUT } from './window.ts'

function openStore<Content>(name: string): Store<Content> {
  try {
    return new ElectronStore({
      name,
      cache: true,
      configFileMode: 0o600,
      accessPropertiesByDotNotation: false,
    }) as Store<Content>
  } catch (error) {
    // A syntax error quotes the file, which may hold secrets.
    const cause = error instanceof SyntaxError ? 'It is not valid JSON.' : messageOf(error)
    throw new Error(
      `${join(app.getPath('userData'), name)}.json cannot be read, and was left as it is. ${cause} Mend it, or move it away to start afresh.`,
    )
  }
}

export function electronHost(window: BrowserWindow, publish: Publish): Host {
  const dataFolder = app.getPath('userData')
  const variables = { ...process.env }
  // Neither the SDK nor a browser that the app opens may find these.
  for (const name of Object.keys(process.env)) if (name.startsWith('ANTHROPIC_')) delete process.env[name]
  let network: Promise<typeof import('./network.ts')> | undefined
  let appFrames: Promise<ServeApp> | undefined

  return {
    version: app.getVersion(),
    dataFolder,
    home: homedir(),
    variables,
    envFiles: [...(app.isPackaged ? [] : [join(OUT, '../.env')]), join(dataFolder, '.env')],
    runtime: { executable: process.execPath, bundledServer: (name) => join(OUT, `servers/${name}.js`) },
    settingsFile: openStore('settings'),
    secretsFile: openStore('secrets'),
    stateFile: openStore('state'),
    keyring,
    async fetch(...request) {
      network ??= loadInOwnTurn(() => import('./network.ts'))
      return (await network).systemFetch(...request)
    },
    fitImage,
    openBrowser: (url) => shell.openExternal(url),
    async chooseSavePath(name) {
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: join(app.getPath('downloads'), name),
      })
      return canceled ? undefined : filePath
    },
    async choosePaths(kind, multiple) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: [
          kind === 'directory' ? 'openDirectory' : 'openFile',
          ...(multiple ? ['multiSelections' as const] : []),
        ],
        filters: kind === 'bundle' ? [{ name: 'MCP bundles', extensions: ['mcpb'] }] : [],
      })
      return filePaths
    },
    async serveApp(page) {
      appFrames ??= import('./app-frames.ts').then(({ prepareAppFrames }) => prepareAppFrames(window))
      return (await appFrames)(page)
    },
    publish,
  }
}
