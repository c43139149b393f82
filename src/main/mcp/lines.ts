import type { Readable } from 'node:stream'

const NEWLINE = 0x0a

/** Like `readline`, but with a limit: past it, `onTooLong` gets what there is, and the line starts anew. */
export function readLines(
  stream: Readable,
  maxBytes: number,
  onLine: (line: string) => void,
  onTooLong: (start: Buffer) => void,
): void {
  let pieces: Buffer[] = []
  let size = 0
  const take = (): Buffer => {
    const line = Buffer.concat(pieces)
    pieces = []
    size = 0
    return line
  }

  stream.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start)
      const end = newline === -1 ? chunk.length : newline
      pieces.push(chunk.subarray(start, end))
      size += end - start
      if (size > maxBytes) onTooLong(take())
      else if (newline !== -1) onLine(take().toString().trimEnd())
      start = end + 1
    }
  })
  stream.on('end', () => size > 0 && onLine(take().toString().trimEnd()))
}
