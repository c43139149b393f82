/** What the menus, the palette and the keyboard can ask for. `Mod` is Command on macOS, and Control elsewhere. */
const commands = {
  'new-chat': { label: 'New chat', keys: 'Mod+N' },
  palette: { label: 'Command palette', keys: 'Mod+K' },
  search: { label: 'Search chats', keys: 'Mod+Shift+F' },
  find: { label: 'Find in this chat', keys: 'Mod+F' },
  stop: { label: 'Stop the turn', keys: 'Mod+.' },
  servers: { label: 'Servers', keys: 'Mod+Shift+S' },
  approvals: { label: 'Approvals', keys: 'Mod+Shift+A' },
  settings: { label: 'Settings', keys: 'Mod+,' },
  shortcuts: { label: 'Keyboard shortcuts', keys: 'Mod+/' },
  diagnostics: { label: 'Copy diagnostics' },
}

export type Command = keyof typeof commands
export const COMMANDS: Record<Command, { label: string; keys?: string }> = commands

/** None of these is a key that typing a message could hit. */
export const APPROVAL_KEYS = {
  allow: { label: 'Allow once', keys: 'Mod+Shift+Y' },
  reject: { label: 'Reject', keys: 'Mod+Shift+X' },
  focus: { label: 'Go to the waiting call', keys: 'Mod+J' },
}
