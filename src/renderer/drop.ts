import { useEffect } from 'react'
import { isBundleFile } from '../shared/bundles.ts'
import { pathOf } from './bridge.ts'
import { attachFiles } from './chat/draft.ts'
import { useApp } from './state.ts'

/** A dropped file is a config on the Servers page, a bundle by its ending, and otherwise an attachment. */
export function useFileDrop(): void {
  useEffect(() => {
    const allow = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
    }
    function drop(event: DragEvent): void {
      const files = [...(event.dataTransfer?.files ?? [])]
      const [first] = files
      if (!first) return
      event.preventDefault()
      const { page } = useApp.getState()
      if (page.name === 'servers' || isBundleFile(first.name)) {
        useApp.setState({ page: { name: 'servers' }, droppedPath: pathOf(first) })
      } else if (page.name === 'chat') void attachFiles(files)
    }
    const listening = new AbortController()
    addEventListener('dragover', allow, listening)
    addEventListener('drop', drop, listening)
    return () => listening.abort()
  }, [])
}
