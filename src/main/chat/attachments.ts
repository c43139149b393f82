import { MAX_ATTACHMENT_BYTES, type Part, tooLargeToAttach } from '../../shared/content.ts'
import { messageOf } from '../../shared/text.ts'
import { decodeText } from '../config/formats/text.ts'
import { isImage } from '../model/images.ts'
import type { Intake } from '../model/intake.ts'

/** More than a tool's output gets, since the user chose this file. `read_output` reaches the rest. */
const ATTACHED_CHARACTERS = 200_000

function checkPdf(bytes: Buffer): void {
  if (!bytes.subarray(0, 1024).includes('%PDF-') || !bytes.subarray(-4096).includes('%%EOF'))
    throw new Error('it is damaged')
  if (/\/Encrypt\s*(\d+\s+\d+\s+R|<<)/.test(bytes.toString('latin1'))) throw new Error('it is encrypted')
}

export function attachText(name: string, text: string, chatId: string | undefined, intake: Intake): Part {
  const part = intake.fromDocument(name, text, { chatId, maxCharacters: ATTACHED_CHARACTERS })
  return part.type === 'file' ? { ...part, text: `Attached: ${JSON.stringify(part.file.name)}\n${part.text}` } : part
}

export async function attachFile(
  name: string,
  bytes: Buffer,
  chatId: string,
  intake: Intake,
  mask: (text: string) => string,
): Promise<Part> {
  if (bytes.length > MAX_ATTACHMENT_BYTES) throw new Error(tooLargeToAttach(name))
  try {
    if (isImage(bytes) || /\.(png|jpe?g|gif|webp)$/i.test(name)) return await intake.fromImage(name, bytes, { chatId })
    if (bytes.subarray(0, 5).includes('%PDF-') || /\.pdf$/i.test(name)) {
      checkPdf(bytes)
      return { type: 'pdf', file: intake.keep(name, 'application/pdf', bytes, { chatId }) }
    }
    const text = decodeText(bytes)
    if (text === undefined || text.includes('\0'))
      throw new Error('it is not an image, a PDF, or text in UTF-8 or UTF-16')
    return attachText(name, mask(text), chatId, intake)
  } catch (error) {
    throw new Error(`${name} was not attached: ${messageOf(error)}.`)
  }
}
