import { app } from 'electron'

/** Only macOS checks every language by itself. Elsewhere, Chromium downloads its dictionaries from Google. */
export const CHECKS_SPELLING = process.platform === 'darwin'

/** A session starts that download even if no page of it checks spelling. Call this before `ready`. */
export function preventDictionaryDownloads(): void {
  if (CHECKS_SPELLING) return
  app.on('session-created', (session) => {
    session.setSpellCheckerEnabled(false)
    session.setSpellCheckerLanguages([])
  })
}
