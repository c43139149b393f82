import tailwind from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { leftOut } from './scripts/left-out.ts'
import { workerLicences } from './scripts/worker-licences.ts'

/** Hot reloading needs inline code and a socket, which the content policy forbids. Builds keep the policy. */
const withoutPolicyInDevelopment: Plugin = {
  name: 'without-policy-in-development',
  apply: 'serve',
  transformIndexHtml: (html) => html.replace(/<meta\s+http-equiv="Content-Security-Policy"[^>]*>/, ''),
}

/** The licences of the packages in a bundle ship beside it. */
const license = { fileName: 'LICENSES.md' }

export default defineConfig({
  main: {
    plugins: [leftOut],
    // Everything is bundled, so the app ships no node_modules. Chunks lie beside the entry, to share its folder.
    build: {
      minify: true,
      license,
      externalizeDeps: false,
      rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
    },
  },
  preload: {
    // A sandboxed preload script must be CommonJS.
    build: { minify: true, rolldownOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    plugins: [react(), tailwind(), withoutPolicyInDevelopment],
    build: { minify: true, license, modulePreload: { polyfill: false } },
    worker: { format: 'es', plugins: () => [workerLicences] },
  },
})
