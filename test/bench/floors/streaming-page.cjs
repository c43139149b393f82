// Appends plain text once a frame. Each line is a block, in a group of blocks, so no frame lays out the whole text.
const { ipcRenderer } = require('electron')

const LINES_PER_GROUP = 32
let [waiting, lines] = ['', 0]
let group, line

function startLine() {
  if (lines++ % LINES_PER_GROUP === 0) {
    if (group) group.style.contentVisibility = 'auto'
    group = document.getElementById('text').appendChild(document.createElement('div'))
    group.style.containIntrinsicBlockSize = 'auto 600px'
  }
  line = group.appendChild(document.createElement('div')).appendChild(new Text())
}

function draw() {
  for (const piece of waiting.split(/(?<=\n)/)) {
    if (!line || line.data.endsWith('\n')) startLine()
    line.appendData(piece)
  }
  waiting = ''
}

ipcRenderer.on('text', (_event, text) => {
  if (!waiting) requestAnimationFrame(draw)
  waiting += text
})

addEventListener('keydown', (event) => {
  if (event.key !== 'Enter') return
  event.preventDefault()
  void ipcRenderer.invoke('send', event.target.value)
  event.target.value = ''
})
