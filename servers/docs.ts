import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { completable } from '@modelcontextprotocol/sdk/server/completable.js'
import { ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { FIRST_DOCUMENTS } from './first-documents.ts'
import { answer, OVERWRITES, READS, requiredArgument, serve } from './serve.ts'

const folder = requiredArgument('Give the folder that holds the documents.')
if (!existsSync(folder)) {
  mkdirSync(folder, { recursive: true })
  for (const [name, text] of Object.entries(FIRST_DOCUMENTS)) writeFileSync(join(folder, name), text)
}

function listDocuments(): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.name.startsWith('.'),
  )
  return files.map(({ name }) => name).sort()
}

/** Only a name from the listing is a document, so no path or link leads out of the folder. */
function pathOf(name: string): string {
  const names = listDocuments()
  if (!names.includes(name)) throw new Error(`There is no document named "${name}". There are: ${names.join(', ')}.`)
  return join(folder, name)
}

/** Bytes that are not UTF-8 fail the call: an edit would otherwise write them back damaged. */
const read = (name: string): string =>
  new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(pathOf(name)))
const complete = (start = ''): string[] => listDocuments().filter((name) => name.startsWith(start))
const uriOf = (name: string): string => `docs:///${encodeURIComponent(name)}`
const asResource = (name: string) => ({ uri: uriOf(name), mimeType: 'text/markdown', text: read(name) })

function edit(name: string, oldText: string, newText: string): void {
  const text = read(name)
  const asInFile = (words: string): string => (text.includes('\r\n') ? words.replaceAll(/\r?\n/g, '\r\n') : words)
  const pieces = text.split(asInFile(oldText))
  if (pieces.length === 1) throw new Error(`${name} does not contain that text. Read it, and copy the text exactly.`)
  if (pieces.length > 2) throw new Error(`That text stands ${pieces.length - 1} times in ${name}. Give more of it.`)
  writeFileAtomic.sync(pathOf(name), pieces.join(asInFile(newText)))
}

await serve('docs', (server) => {
  const name = z.string().describe('The file name of the document, such as estimate.md.')
  server.registerTool(
    'list_docs',
    { description: "List the names of the project's documents.", annotations: READS },
    () => answer(listDocuments().join('\n') || 'There are no documents.'),
  )
  server.registerTool(
    'read_doc',
    { description: 'Read the whole text of a project document.', inputSchema: { name }, annotations: READS },
    ({ name }) => answer(read(name)),
  )
  server.registerTool(
    'edit_doc',
    {
      description: 'Replace text in a project document. The old text must stand in it exactly once.',
      inputSchema: {
        name,
        old_text: z.string().min(1).describe('The exact text to replace.'),
        new_text: z.string().describe('The text to put in its place.'),
      },
      annotations: OVERWRITES,
    },
    ({ name, old_text, new_text }) => {
      edit(name, old_text, new_text)
      return answer(`Edited ${name}.`)
    },
  )

  const list = () => ({
    resources: listDocuments().map((name) => ({ name, uri: uriOf(name), mimeType: 'text/markdown' })),
  })
  server.registerResource(
    'document',
    new ResourceTemplate('docs:///{name}', { list, complete: { name: complete } }),
    { description: 'A project document.' },
    (_uri, { name }) => ({ contents: [asResource(decodeURIComponent(String(name)))] }),
  )
  server.registerPrompt(
    'review',
    { description: 'Review a project document.', argsSchema: { name: completable(name.clone(), complete) } },
    ({ name }) => ({
      messages: [
        {
          role: 'user',
          content: { type: 'text', text: `Review ${name}. Say what is unclear, missing or unrealistic.` },
        },
        { role: 'user', content: { type: 'resource', resource: asResource(name) } },
      ],
    }),
  )
})
