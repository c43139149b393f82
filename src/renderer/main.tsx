import { started } from './boot.ts'
import { createRoot } from 'react-dom/client'
import { messageOf } from '../shared/text.ts'
import { App } from './App.tsx'
import { subscribe } from './bridge.ts'
import { catchLostFocus } from './focus.ts'
import { applyUpdates } from './updates.ts'
import { useApp } from './state.ts'

subscribe(applyUpdates)
catchLostFocus()
started.catch((error: unknown) => useApp.setState({ failure: messageOf(error) }))
createRoot(document.getElementById('root')!).render(<App />)
