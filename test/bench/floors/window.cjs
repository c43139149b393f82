// The floor of launch and idling: a window of the app's size with a text box, and nothing else.
const { app, BrowserWindow, Menu } = require('electron')

Menu.setApplicationMenu(null)
void app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1100, height: 760, webPreferences: { spellcheck: false } })
  return window.loadFile(`${__dirname}/page.html`)
})
