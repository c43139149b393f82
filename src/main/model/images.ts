import { imageSize } from 'image-size'

/** Within the API's limit however many images a request holds, and more than a model looks at. */
const MAX_SIDE = 2000
/** Five megabytes of base64, which every endpoint takes. */
const MAX_BYTES = 3_750_000
const MAX_PIXELS = 150_000_000
const TYPES: Record<string, string> = { jpg: 'image/jpeg', png: 'image/png', gif: 'image/gif', webp: 'image/webp' }

export interface Image {
  bytes: Buffer
  mimeType: string
}

/** Decodes an image and, where it is past a limit, draws it again within them. Rejects one that is damaged. */
export type FitImage = (image: Image, limits: { side: number; bytes: number }) => Promise<Image>

function measure(bytes: Buffer): { type?: string; width: number; height: number } | undefined {
  try {
    return imageSize(bytes)
  } catch {
    return undefined
  }
}

export function isImage(bytes: Buffer): boolean {
  return (measure(bytes)?.type ?? '') in TYPES
}

/** Goes by the bytes, whatever they were labelled. Throws the reason where the API would refuse them. */
export async function prepareImage(bytes: Buffer, fit: FitImage): Promise<Image> {
  if (bytes.length === 0) throw new Error('it is empty')
  const size = measure(bytes)
  const mimeType = TYPES[size?.type ?? '']
  if (!size || !mimeType) throw new Error('it is not a JPEG, PNG, GIF or WebP image')
  if (size.width * size.height > MAX_PIXELS)
    throw new Error(`at ${size.width} × ${size.height} pixels it is past the limit of 150 million`)
  return fit({ bytes, mimeType }, { side: MAX_SIDE, bytes: MAX_BYTES }).catch(() => {
    throw new Error('it is damaged')
  })
}
