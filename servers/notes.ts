import { existsSync, readFileSync } from 'node:fs'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { answer, OVERWRITES, READS, requiredArgument, serve } from './serve.ts'

const path = requiredArgument('Give the file to keep the notes in.')
const key = z.string().min(1).describe('The name of the note.')

/** Read anew for each call. A damaged file fails the call, and is never overwritten. */
function readNotes(): Map<string, string> {
  return new Map(
    existsSync(path) ? Object.entries(JSON.parse(readFileSync(path, 'utf8')) as Record<string, string>) : [],
  )
}

await serve('notes', (server) => {
  server.registerTool(
    'save',
    {
      description: 'Save a note under a key, to recall it later in any chat. Replaces an earlier note with that key.',
      inputSchema: { key, value: z.union([z.string(), z.number()]).describe('What to remember.') },
      annotations: OVERWRITES,
    },
    ({ key, value }) => {
      writeFileAtomic.sync(path, JSON.stringify(Object.fromEntries(readNotes().set(key, String(value))), null, 2))
      return answer(`Saved under "${key}".`)
    },
  )
  server.registerTool(
    'recall',
    {
      description: 'Recall the note that was saved under a key. Answers "not found" if there is none.',
      inputSchema: { key },
      annotations: READS,
    },
    ({ key }) => answer(readNotes().get(key) ?? 'not found'),
  )
})
