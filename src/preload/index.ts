import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge } from '../shared/contract.ts'
import type { Update } from '../shared/updates.ts'

const bridge: Bridge<File> = {
  invoke: (channel, input) => ipcRenderer.invoke('request', channel, input),
  subscribe: (listener) => void ipcRenderer.on('updates', (_event, updates: Update[]) => listener(updates)),
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('gatehouse', bridge)
