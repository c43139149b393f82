import { defineConfig } from 'vite'

// Built apart from the app, so that neither loads what only the other needs.
export default defineConfig({
  ssr: { noExternal: true },
  build: {
    ssr: true,
    minify: true,
    license: { fileName: 'LICENSES.md' },
    target: 'node24',
    outDir: 'out/servers',
    rolldownOptions: { input: ['servers/math.ts', 'servers/notes.ts', 'servers/docs.ts'] },
  },
})
