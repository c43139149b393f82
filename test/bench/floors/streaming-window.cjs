// The floor of streaming. As in the app, the main process reads the stream, so that the page pays only for drawing it.
const { app, BrowserWindow, ipcMain, Menu } = require('electron')
const { streamEvents } = require('./messages.cjs')

const FRAME_MS = 16

ipcMain.handle('send', async ({ sender }, content) => {
  let text = ''
  function flush() {
    if (text) sender.send('text', text)
    text = ''
  }
  const flushing = setInterval(flush, FRAME_MS)
  const request = { model: 'claude-sonnet-5-6', max_tokens: 64_000, messages: [{ role: 'user', content }] }
  await streamEvents(request, ({ delta }) => (text += delta?.text ?? ''))
  clearInterval(flushing)
  flush()
})

Menu.setApplicationMenu(null)
void app.whenReady().then(() => {
  const webPreferences = { spellcheck: false, preload: require.resolve('./streaming-page.cjs') }
  return new BrowserWindow({ width: 1100, height: 760, webPreferences }).loadFile(`${__dirname}/page.html`)
})
