// Adding servers as a user does, in two steps that each give their time.

export async function pasteConfig(window, servers) {
  await window.button('Servers').click()
  await window.button('Import').click()
  const box = window.page.getByRole('textbox', { name: 'Paste a config' })
  await box.focus()
  await window.settle()
  const paste = () => window.page.keyboard.insertText(JSON.stringify({ mcpServers: servers }))
  return window.time(paste, { selector: '[aria-label="Preview"] > li' })
}

/** Until each is shown as running. */
export async function addPasted(window, servers) {
  const running = { selector: 'ul[aria-label="Servers"] > li', holding: 'Running', count: Object.keys(servers).length }
  return window.time(() => window.button('Add servers').click(), running)
}
