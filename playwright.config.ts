import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/window',
  testMatch: '*.spec.ts',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  workers: 1,
  reporter: 'list',
})
