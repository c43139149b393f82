import { defineConfig } from '@playwright/test'
import window from '../../playwright.config.ts'

// An install from git fetches every development dependency and builds the app.
export default defineConfig({ ...window, testDir: '.', outputDir: '../../test-results/package', timeout: 900_000 })
