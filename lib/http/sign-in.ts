import type { IncomingMessage } from 'node:http';
import { endSession, memberOfSession, SESSION_SECONDS } from '@/lib/auth/sessions';
import { notFound, Problem } from '@/lib/protocol/errors';
import { ADDRESS_HEADER } from '@/lib/protocol/sign-in';
import type { Runtime } from '@/lib/runtime/runtime';
import { cookieOptions } from './cookies';
import { callerAddress, checkOrigin } from './provenance';
import { problemResponse } from './responses';

const NEXT_AUTH_ACTIONS =
  /^(?:GET \/api\/auth\/(?:csrf|session|providers)|POST \/api\/auth\/(?:callback\/credentials|signout))$/;
const MAX_SIGN_IN_BYTES = 10_000;

/** Lets through the parts of next-auth that we use, with what its route needs. */
export function prepareSignIn(runtime: Runtime, request: IncomingMessage, headers: Headers, pathname: string): true {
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
