// The bundles that the system hands to the app: at launch, through a second launch, or by macOS's event.
import { resolve } from 'node:path'
import { app } from 'electron'
import { isBundleFile } from '../../shared/bundles.ts'

/** Listens from now on. The function that it gives takes the listener, and tells it of a file that came before. */
export function watchOpenedBundles(): (listener: (path: string) => void) => void {
  let early: string | undefined
  let tell = (path: string): void => void (early = path)

  function take(args: string[], folder: string): void {
    const path = args.slice(1).findLast((arg) => isBundleFile(arg) && !arg.startsWith('-'))
    if (path) tell(resolve(folder, path))
  }
  take(process.argv, '.')
  app.on('second-instance', (_event, args, folder) => take(args, folder))
  app.on('open-file', (event, path) => {
    event.preventDefault()
    if (isBundleFile(path)) tell(path)
  })

  return (listener) => {
    tell = listener
    if (early) listener(early)
  }
}
