// Imported first, so that the main process loads its core while the rest of this page loads.
import { request } from './bridge.ts'

export const started = request('app.start')
