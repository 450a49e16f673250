import type { IncomingMessage, ServerResponse } from 'node:http';
import { endSession, memberOfSession, SESSION_SECONDS } from '@/lib/auth/sessions';
import { notFound, Problem } from '@/lib/protocol/errors';
import { ADDRESS_HEADER, SIGN_IN_PAGE } from '@/lib/protocol/sign-in';
import type { Runtime } from '@/lib/runtime/runtime';
import { cookieOptions, memberOfCookie, readCookie } from './cookies';
import { pageHeaders } from './page-headers';
import { callerAddress, checkOrigin } from './provenance';
import { problemResponse } from './responses';

const WIDGET_FRAME = '/widget';

/** Every other page needs a staff session. */
const PUBLIC_PAGES = [
  /^\/$/,
  /^\/widget$/,
  /^\/articles\/[^/]+$/,
  /^\/catalogue(?:\/[^/]+)?$/,
  /^\/reference$/,
  /^\/console\/(?:sign-in|join)$/,
  /^\/(?:icon\.svg|favicon\.ico|robots\.txt)$/,
];

const NEXT_AUTH_ACTIONS =
  /^(?:GET \/api\/auth\/(?:csrf|session|providers)|POST \/api\/auth\/(?:callback\/credentials|signout))$/;
const MAX_SIGN_IN_BYTES = 10_000;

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

/** Lets through the parts of next-auth that we use, with what its route needs. */
function prepareSignIn(runtime: Runtime, request: IncomingMessage, headers: Headers, pathname: string): true {
  const { auth, db, log, settings } = runtime;
  const { method = '' } = request;
  if (!NEXT_AUTH_ACTIONS.test(`${method} ${pathname}`)) throw notFound('endpoint');
  checkOrigin(settings, method, headers);
  if (headers.has('transfer-encoding') || Number(headers.get('content-length')) > MAX_SIGN_IN_BYTES) {
    throw new Problem('too_large', `Send a Content-Length of at most ${MAX_SIGN_IN_BYTES} bytes.`);
  }
  // next-auth answers 500 to a malformed callback address in the query, and we use none.
  request.url = pathname;
  request.headers[ADDRESS_HEADER] = callerAddress(settings, headers, request.socket.remoteAddress ?? '');
  globalThis.vouchSignIn ??= {
    secret: auth.sessionSecret,
    cookieName: auth.cookieNames.session,
    cookieOptions,
    maxAgeSeconds: SESSION_SECONDS,
    signIn: auth.accounts.signIn,
    memberOf: (session) => memberOfSession(db, session),
    signOut: (session) => endSession(db, session),
    refusal: (error) => problemResponse(error, log),
    staleForm: () =>
      problemResponse(new Problem('forbidden', 'Allow cookies for this site, and reload the page.'), log),
  };
  return true;
}
