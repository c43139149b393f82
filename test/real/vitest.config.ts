import { defineConfig } from 'vitest/config'

// These download real servers and a real model, so they run only on request.
export default defineConfig({
  test: {
    include: ['test/real/**/*.real.ts'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    fileParallelism: false,
    expect: { poll: { timeout: 300_000, interval: 50 } },
  },
})
