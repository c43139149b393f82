import { app, safeStorage } from 'electron'
import type { Keyring } from '../config/vault.ts'

/** On a desktop that it does not recognise, Electron would pass over a keyring that runs. Call this before `ready`. */
export function preferSecretService(): void {
  const isKde = /kde/i.test(process.env.XDG_CURRENT_DESKTOP ?? '')
  if (process.platform === 'linux' && !isKde && !app.commandLine.hasSwitch('password-store')) {
    app.commandLine.appendSwitch('password-store', 'gnome-libsecret')
  }
}

// The synchronous calls are deprecated in Electron 45, but the runtime that the tests use has no others.
export const keyring: Keyring = {
  isAvailable() {
    // Linux's `basic_text` encrypts with a key that everyone knows.
    const isReal = process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text'
    return isReal && safeStorage.isEncryptionAvailable()
  },
  seal: (text) => safeStorage.encryptString(text).toString('base64'),
  open: (sealed) => safeStorage.decryptString(Buffer.from(sealed, 'base64')),
}
