// This folder is plain JavaScript without dependencies, because it runs on the user's own Node, which may be Node 20.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The checkout, or the installed package. */
export const ROOT = join(import.meta.dirname, '..')

/** @type {{ name: string, version: string, description: string, devDependencies: { electron: string } }} */
export const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
