import type { Server, ServerResponse } from 'node:http';
import { Server as NetServer } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const QUIET_MS = 100;
const LIMIT_MS = 5000;

const isStream = (response: ServerResponse) => String(response.getHeader('content-type')).includes('event-stream');

/**
 * Returns the function that closes the server without failing a request: a proxy tries a refused connection on another
 * instance, but not a POST that it has already sent. Event streams are cut, as their clients resume them.
 */
export function prepareDrain(server: Server): () => Promise<void> {
  const open = new Set<ServerResponse>();
  let lastArrival = 0;
  let connections = 0;
  let isDraining = false;

  server.on('connection', () => connections++);
  server.prependListener('request', (_request, response) => {
    lastArrival = Date.now();
    if (isDraining) response.setHeader('connection', 'close');
    open.add(response);
    response.once('close', () => open.delete(response));
  });

  const isBusy = () => Date.now() - lastArrival < QUIET_MS || ![...open].every(isStream);

  return async () => {
    const deadline = Date.now() + LIMIT_MS;
    // Closing resets the connections that wait to be accepted, and Node accepts one in each turn of its loop.
    await nextTurn();
    for (let before = -1; before !== connections && Date.now() < deadline; await nextTurn()) before = connections;
    isDraining = true;
    // The HTTP server's own close also drops idle connections, on which a request may be under way.
    NetServer.prototype.close.call(server);
    while (isBusy() && Date.now() < deadline) await sleep(QUIET_MS / 4);
    server.closeAllConnections();
  };
}
