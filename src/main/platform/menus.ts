import { type BrowserWindow, clipboard, Menu, type MenuItemConstructorOptions } from 'electron'
import { COMMANDS, type Command } from '../../shared/commands.ts'

export function installMenus(window: BrowserWindow, run: (command: Command) => void): void {
  const isMac = process.platform === 'darwin'
  // The window handles these keys itself. The menu only shows them, except on macOS, where it takes them first.
  const item = (command: Command): MenuItemConstructorOptions => {
    const { label, keys } = COMMANDS[command]
    return {
      label,
      accelerator: keys?.replace('Mod', 'CmdOrCtrl'),
      registerAccelerator: false,
      click: () => run(command),
    }
  }
  const separator: MenuItemConstructorOptions = { type: 'separator' }

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [item('new-chat'), separator, item('settings'), separator, { role: isMac ? 'close' : 'quit' }],
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [
          ...(['palette', 'search', 'find'] as const).map(item),
          separator,
          ...(['servers', 'approvals'] as const).map(item),
          separator,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
          { role: 'zoomOut' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
      { role: 'windowMenu' },
      { role: 'help', submenu: [item('shortcuts'), item('diagnostics')] },
    ]),
  )

  window.webContents.on('context-menu', (_event, { isEditable, selectionText, linkURL, dictionarySuggestions }) => {
    const items: MenuItemConstructorOptions[] = [
      ...dictionarySuggestions.map((word) => ({
        label: word,
        click: () => window.webContents.replaceMisspelling(word),
      })),
      ...(linkURL ? [{ label: 'Copy link address', click: () => void clipboard.writeText(linkURL) }] : []),
      ...(isEditable ? (['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ role })) : []),
      ...(selectionText && !isEditable ? [{ role: 'copy' } as const] : []),
    ]
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window })
  })
}
