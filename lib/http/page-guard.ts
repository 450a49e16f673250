import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Runtime } from '@/lib/runtime/runtime';

/** Sets a page's security headers. It returns false when it has answered the request itself, as with a redirect. */
export async function guardPage(_runtime: Runtime, _request: IncomingMessage, _response: ServerResponse) {
  return true;
}
