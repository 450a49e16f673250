import type { IncomingMessage, ServerResponse } from 'node:http';
import { Problem } from '@/lib/protocol/errors';
import { SIGN_IN_PAGE } from '@/lib/protocol/sign-in';
import type { Runtime } from '@/lib/runtime/runtime';
import { memberOfCookie, readCookie } from './cookies';
import { pageHeaders } from './page-headers';
import { problemResponse } from './responses';
import { prepareSignIn } from './sign-in';

const WIDGET_FRAME = '/widget';

/** Every other page needs a staff session. */
const PUBLIC_PAGES = [
  /^\/$/,
  /^\/widget$/,
  /^\/catalogue(?:\/[^/]+)?$/,
  /^\/reference$/,
  /^\/console\/(?:sign-in|join)$/,
  /^\/(?:icon\.svg|favicon\.ico|robots\.txt)$/,
];

/** Stands before Next. It sets the security headers, and either answers the request itself or resolves to true. */
export async function guardPage(
  runtime: Runtime,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const headers = new Headers(request.headers as Record<string, string>);
  const { pathname, search } = new URL(`http://host/${request.url?.replace(/^\//, '')}`);
  const ancestors = pathname === WIDGET_FRAME ? ["'self'", ...runtime.widget.allowedOrigins()] : [];
  const security = pageHeaders(pathname, headers, ancestors);
  for (const [name, value] of Object.entries(security)) response.setHeader(name, value);
  request.headers['content-security-policy'] = security['content-security-policy'];

  try {
    if (pathname.startsWith('/api/auth/')) return prepareSignIn(runtime, request, headers, pathname);
    if (process.env.NODE_ENV === 'development' && /^\/__?next/.test(pathname)) return true;
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      throw new Problem('method_not_allowed', 'Pages can only be read.', { allow: 'GET, HEAD' });
    }
  } catch (error) {
    const refusal = problemResponse(error, runtime.log);
    response.writeHead(refusal.status, Object.fromEntries(refusal.headers)).end(await refusal.text());
    return false;
  }

  if (pathname.startsWith('/_next/static/')) return true;
  // Next would let a shared cache keep a prerendered page for a year, with its policy and past this guard.
  response.setHeader('cache-control', 'private, no-cache');
  if (PUBLIC_PAGES.some((page) => page.test(pathname))) return true;
  if (await memberOfCookie(runtime, readCookie(runtime, headers, 'session'))) return true;
  const location = `${SIGN_IN_PAGE}?${new URLSearchParams({ next: pathname + search })}`;
  response.writeHead(307, { location }).end();
  return false;
}
