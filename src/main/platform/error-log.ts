/** Writes errors that nothing caught to the log folder, with secrets masked, and keeps the app running. */
export function logUncaughtErrors(mask: (text: string) => string): void {
  async function write(error: unknown): Promise<void> {
    const { default: log } = await import('electron-log/main')
    log.error(mask(error instanceof Error ? (error.stack ?? error.message) : String(error)))
  }
  const report = (error: unknown): void => void write(error).catch(() => {})
  process.on('uncaughtException', report).on('unhandledRejection', report)
}
