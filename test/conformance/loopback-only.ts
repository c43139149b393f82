// The suite's servers listen on every interface, and it has no option for that. It reads a port straight after
// `listen()`, which a host name would make asynchronous, so the address is filled in one level below.
import { Server } from 'node:net'

const bind = Server.prototype._listen2
Server.prototype._listen2 = function (address, port, family, ...rest) {
  return bind.call(this, address ?? '127.0.0.1', port, address ? family : 4, ...rest)
}
