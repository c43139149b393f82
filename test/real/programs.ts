import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { whichCommand } from 'which-command'
import { ROOT } from '../support/scratch.ts'

export const CACHE = join(ROOT, 'node_modules/.cache/gatehouse-real')

/** A program from the PATH, or else from its conda-forge package. */
export async function program(name, condaPackage) {
  const prefix = join(CACHE, condaPackage.split('=')[0])
  const path = (await whichCommand(name)) ?? join(prefix, 'bin', name)
  if (existsSync(path)) return path
  if (!(await whichCommand('micromamba'))) throw new Error(`This test needs ${name}, or micromamba to install it.`)
  await execa('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', condaPackage])
  return path
}

/** What a download needs to know of this machine's network, and a cache that outlives the scratch home. */
export const DOWNLOAD_VARIABLES = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(SSL_CERT_\w+|https?_proxy|no_proxy|UV_\w*INDEX\w*)$/i.test(name)),
  ),
  UV_CACHE_DIR: join(CACHE, 'uv-cache'),
}
