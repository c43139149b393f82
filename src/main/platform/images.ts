// Images are decoded in a sandboxed process of their own: they are untrusted, and decoding one can take a second.
import { WebContentsView } from 'electron'
import type { FitImage } from '../model/images.ts'

const IDLE_MS = 3000

/** Runs in that process. Gives nothing for an image that is within the limits, and otherwise a smaller one. */
const FIT = `async (base64, limits) => {
  const bytes = Uint8Array.fromBase64(base64)
  const image = await createImageBitmap(new Blob([bytes]))
  let scale = Math.min(1, limits.side / Math.max(image.width, image.height))
  if (scale === 1 && bytes.length <= limits.bytes) return undefined
  for (let type = 'image/png'; ; ) {
    const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)))
    const canvas = new OffscreenCanvas(width, height)
    const context = canvas.getContext('2d')
    context.fillStyle = 'white'
    if (type === 'image/jpeg') context.fillRect(0, 0, width, height)
    context.imageSmoothingQuality = 'high'
    context.drawImage(image, 0, 0, width, height)
    const blob = await canvas.convertToBlob({ type, quality: 0.85 })
    if (blob.size <= limits.bytes) return { type, base64: (await blob.bytes()).toBase64() }
    if (type === 'image/jpeg') scale *= 0.75
    type = 'image/jpeg'
  }
}`

let decoder: { view: WebContentsView; loaded: Promise<void>; crashed: Promise<never> } | undefined
let queue: Promise<unknown> = Promise.resolve()
let idle: NodeJS.Timeout | undefined

function openDecoder(): NonNullable<typeof decoder> {
  const view = new WebContentsView({
    webPreferences: { sandbox: true, partition: 'images', backgroundThrottling: false },
  })
  const crashed = new Promise<never>((_resolve, reject) => view.webContents.once('render-process-gone', reject))
  crashed.catch(closeDecoder)
  return { view, loaded: view.webContents.loadURL('about:blank'), crashed }
}

function closeDecoder(): void {
  decoder?.view.webContents.close()
  decoder = undefined
}

const fitNow: FitImage = async (image, limits) => {
  clearTimeout(idle)
  const { view, loaded, crashed } = (decoder ??= openDecoder())
  try {
    await loaded
    const script = `(${FIT})("${image.bytes.toString('base64')}", ${JSON.stringify(limits)})`
    const smaller = (await Promise.race([view.webContents.executeJavaScript(script), crashed])) as
      | { type: string; base64: string }
      | undefined
    return smaller ? { bytes: Buffer.from(smaller.base64, 'base64'), mimeType: smaller.type } : image
  } finally {
    idle = setTimeout(closeDecoder, IDLE_MS)
  }
}

export const fitImage: FitImage = (image, limits) => {
  const fitted = queue.then(() => fitNow(image, limits))
  queue = fitted.catch(() => {})
  return fitted
}
