// The entry of a packaged app, which has no launcher in front of it.
import { dirname } from 'node:path'
import { app } from 'electron'
import { warnOfFallback } from './fallback-mark.js'
import { answerTo } from './usage.js'

warnOfFallback(dirname(process.execPath))
const answer = answerTo(process.argv.slice(1))
if (answer) process.stdout.write(`${answer}\n`, () => app.exit(0))
else await import(new URL('../out/main/index.js', import.meta.url).href)
