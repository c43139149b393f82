import type { Plugin } from 'vite'

/** By the package that imports them. Each is loaded at the top of a module, for a feature that the app does not use. */
const UNUSED: Record<string, RegExp> = {
  // The base of electron-store: schemas and migrations.
  conf: /^(ajv|ajv-formats|semver)(\/|$)/,
  // The default validator. The app gives the client another.
  '@modelcontextprotocol/client': /^\.\/ajvProvider-/,
}
/** As CommonJS, whose exports need not be named. */
const STAND_IN = '\0left-out.cjs'

/** Keeps code that never runs from being loaded. What is left out is `undefined`, so a use of it would throw. */
export const leftOut: Plugin = {
  name: 'left-out',
  enforce: 'pre',
  resolveId(source, importer = '') {
    const owner = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(importer.replaceAll('\\', '/'))?.[1] ?? ''
    return UNUSED[owner]?.test(source) ? STAND_IN : undefined
  },
  load: (id) => (id === STAND_IN ? 'module.exports = {}' : undefined),
}
