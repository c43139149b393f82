// Gets the runtime during the install, while we may still write here: `sudo npm install` leaves a folder of root's.
import { basename, dirname } from 'node:path'
import { ROOT } from './manifest.js'
import { installRuntime } from './runtime.js'

// A checkout gets its runtime with its first build.
if (basename(dirname(ROOT)) === 'node_modules') {
  try {
    installRuntime()
  } catch {
    console.warn('Electron could not be installed. The first run of `gatehouse` tries again, and says why if it fails.')
  }
}
