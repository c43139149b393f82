// Reads a bundle's zip as a stream, so that neither its size nor a lie about its size can fill the memory or the disk.
import { createHash } from 'node:crypto'
import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, stat } from 'node:fs/promises'
import { dirname, join, posix } from 'node:path'
import { type Readable, Writable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { crc32 } from 'node:zlib'
import yauzl, { type Entry, type ZipFile } from 'yauzl'
import { messageOf, shorten } from '../../shared/text.ts'

const MAX_BYTES = 1024 ** 3
const MAX_FILES = 100_000
const MAX_MANIFEST_BYTES = 1024 ** 2
const SIGNATURE = { start: 'MCPB_SIG_V1', end: 'MCPB_SIG_END', maxBytes: 65_536 }
const FILE_TYPE = { mask: 0o170000, link: 0o120000 }

export interface Archive {
  manifest: string
  /** The paths of its files. */
  files: Set<string>
  size: number
  /** Covers every file, so that what is installed is known to be what was shown. */
  digest: string
}

class Refusal extends Error {}

const modeOf = (entry: Entry): number => entry.externalFileAttributes >>> 16
const quoted = (name: string): string => JSON.stringify(shorten(name, 200))

/** The official tool appends a signature after the zip's end, where a strict reader takes it for damage. */
async function openZip(path: string): Promise<ZipFile> {
  const options = { autoClose: false }
  try {
    return await yauzl.openPromise(path, options)
  } catch (error) {
    const start = Math.max(0, (await stat(path)).size - SIGNATURE.maxBytes)
    const tail = (await buffer(createReadStream(path, { start }))).toString('latin1')
    if (!tail.endsWith(SIGNATURE.end) || !tail.includes(SIGNATURE.start)) throw error
    class RangeReader extends yauzl.RandomAccessReader {
      override _readStreamForRange = (from: number, to: number): Readable =>
        createReadStream(path, { start: from, end: to - 1 })
    }
    return yauzl.fromRandomAccessReaderPromise(new RangeReader(), start + tail.lastIndexOf(SIGNATURE.start), options)
  }
}

/** Checks the whole table of contents before a byte is unpacked. yauzl holds each file to the size given there. */
async function listFiles(zip: ZipFile): Promise<{ entries: Map<string, Entry>; size: number }> {
  const entries = new Map<string, Entry>()
  let size = 0
  let folders = 0
  for await (const entry of zip.eachEntry()) {
    const name = posix.normalize(entry.fileName)
    if ((modeOf(entry) & FILE_TYPE.mask) === FILE_TYPE.link)
      throw new Refusal(`It holds a symbolic link, ${quoted(name)}, which could lead out of its folder.`)
    if (name.includes('\0') || (process.platform === 'win32' && name.includes(':')))
      throw new Refusal(`It holds a path that no file can have: ${quoted(name)}.`)
    if (entries.has(name)) throw new Refusal(`It is damaged: it holds ${quoted(name)} twice.`)
    if (name.endsWith('/')) folders++
    else entries.set(name, entry)
    size += entry.uncompressedSize
    if (size > MAX_BYTES) throw new Refusal('Unpacked, it is larger than 1 GB, the limit.')
    if (Math.max(entries.size, folders) > MAX_FILES) throw new Refusal('It holds more than 100,000 files, the limit.')
  }
  return { entries, size }
}

async function fileFor(entry: Entry, path: string): Promise<Writable> {
  await mkdir(dirname(path), { recursive: true })
  return createWriteStream(path, { flags: 'wx', mode: modeOf(entry) & 0o100 ? 0o755 : 0o644 })
}

async function read(zip: ZipFile, signal: AbortSignal, folder?: string): Promise<Archive> {
  const { entries, size } = await listFiles(zip)
  const manifest = entries.get('manifest.json')
  if (!manifest) throw new Refusal('It has no manifest.json at its top.')
  if (manifest.uncompressedSize > MAX_MANIFEST_BYTES) throw new Refusal('Its manifest is larger than 1 MB, the limit.')

  const hash = createHash('sha256')
  const manifestChunks: Buffer[] = []
  for (const [name, entry] of entries) {
    hash.update(`${name}\0${entry.uncompressedSize}\0`)
    const checked = async function* (chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      let checksum = 0
      for await (const chunk of chunks) {
        checksum = crc32(chunk, checksum)
        hash.update(chunk)
        if (entry === manifest) manifestChunks.push(chunk)
        yield chunk
      }
      if (checksum !== entry.crc32) throw new Refusal(`It is damaged: ${quoted(name)} does not match its checksum.`)
    }
    const source = await zip.openReadStreamPromise(entry)
    const target = folder ? await fileFor(entry, join(folder, name)) : new Writable({ write: (_, __, done) => done() })
    await pipeline(source, checked, target, { signal })
  }
  const text = new TextDecoder().decode(Buffer.concat(manifestChunks))
  return { manifest: text, files: new Set(entries.keys()), size, digest: hash.digest('hex') }
}

function explain(error: unknown): unknown {
  if (error instanceof Refusal || (error instanceof Error && 'syscall' in error)) return error
  const [, escaping] = /^(?:invalid relative|absolute) path: (.*)/s.exec(messageOf(error)) ?? []
  if (escaping) return new Error(`It holds a path that leaves its folder: ${quoted(escaping)}.`)
  return new Error(`It is damaged, or is no zip archive. Download it again. (${messageOf(error)})`)
}

/** Checks every file of a bundle, and with `folder` unpacks it there. Throws the cause of a refusal. */
export async function readArchive(path: string, signal: AbortSignal, folder?: string): Promise<Archive> {
  let zip: ZipFile | undefined
  try {
    if (!(await stat(path)).isFile()) throw new Refusal('It is not a file.')
    zip = await openZip(path)
    return await read(zip, signal, folder)
  } catch (error) {
    throw explain(error)
  } finally {
    zip?.close()
  }
}
