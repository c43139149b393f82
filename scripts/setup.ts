// Makes sure that `electron` can run.
import { failWith, prepareRuntime } from '../bin/runtime.js'

try {
  prepareRuntime()
} catch (error) {
  failWith(error)
}
