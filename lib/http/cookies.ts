import { parse, serialize } from 'hono/utils/cookie';
import { decode, encode } from 'next-auth/jwt';
import { memberOfSession, SESSION_SECONDS } from '@/lib/auth/sessions';
import type { Principal } from '@/lib/protocol/scopes';
import type { CookieOptions } from '@/lib/protocol/sign-in';
import type { Runtime } from '@/lib/runtime/runtime';

const VISITOR_SECONDS = 365 * 86_400;

type Cookie = 'session' | 'visitor';

/** Whether the caller came over https, by a proxy's word or the browser's. A lie affects only the liar's answer. */
export function isSecure(headers: Headers): boolean {
  const hints = [headers.get('x-forwarded-proto'), headers.get('origin') ?? headers.get('referer')];
  return hints.some((hint) => hint?.startsWith('https'));
}

export const cookieOptions = (headers: Headers): CookieOptions => ({
  httpOnly: true,
  sameSite: 'lax',
  path: '/',
  secure: isSecure(headers),
});

export function readCookie({ auth }: Runtime, headers: Headers, cookie: Cookie): string | undefined {
  const name = auth.cookieNames[cookie];
  return parse(headers.get('cookie') ?? '', name)[name] || undefined;
}

function setCookie({ auth }: Runtime, headers: Headers, cookie: Cookie, value: string, maxAge: number) {
  return { 'set-cookie': serialize(auth.cookieNames[cookie], value, { ...cookieOptions(headers), maxAge }) };
}

export const clearCookie = (runtime: Runtime, headers: Headers, cookie: Cookie) =>
  setCookie(runtime, headers, cookie, '', 0);

export const setVisitorCookie = (runtime: Runtime, headers: Headers, token: string) =>
  setCookie(runtime, headers, 'visitor', token, VISITOR_SECONDS);

const jwtSettings = ({ auth }: Runtime) => ({ secret: auth.sessionSecret, salt: auth.cookieNames.session });

/** The same cookie that next-auth sets at sign-in: an encrypted JWT whose subject is the session's token. */
export async function setSessionCookie(runtime: Runtime, headers: Headers, session: string) {
  const jwt = await encode({ ...jwtSettings(runtime), token: { sub: session }, maxAge: SESSION_SECONDS });
  return setCookie(runtime, headers, 'session', jwt, SESSION_SECONDS);
}

export async function memberOfCookie(runtime: Runtime, cookie: string | undefined): Promise<Principal | undefined> {
  const jwt = await decode({ ...jwtSettings(runtime), token: cookie }).catch(() => null);
  return jwt?.sub ? memberOfSession(runtime.db, jwt.sub) : undefined;
}
