import type { NextRequest } from 'next/server';
import NextAuth, { AuthError } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { ADDRESS_HEADER, SIGN_IN_PAGE } from '@/lib/protocol/sign-in';

async function handle(request: NextRequest): Promise<Response> {
  const vouch = globalThis.vouchSignIn;
  if (!vouch) throw new Error('Serve the pages with "vouch start".');
  let refusal: Response | undefined;

  const { handlers } = NextAuth({
    secret: vouch.secret,
    trustHost: true,
    basePath: '/api/auth',
    session: { strategy: 'jwt', maxAge: vouch.maxAgeSeconds },
    // The cookies keep one name on http and https, since a proxy may tell us the scheme on only some requests.
    useSecureCookies: false,
    cookies: {
      sessionToken: { name: vouch.cookieName, options: vouch.cookieOptions(request.headers) },
      csrfToken: { name: 'vouch_csrf' },
      callbackUrl: { name: 'vouch_callback' },
    },
    pages: { signIn: SIGN_IN_PAGE, error: SIGN_IN_PAGE },
    logger: {
      error(error) {
        const isStaleForm = error instanceof AuthError && ['MissingCSRF', 'InvalidCallbackUrl'].includes(error.type);
        if (isStaleForm) refusal = vouch.staleForm();
      },
    },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        authorize: (credentials) =>
          vouch.signIn(credentials, request.headers.get(ADDRESS_HEADER) ?? '').then(
            (session) => ({ id: session }),
            (error) => {
              // next-auth would redirect; a caller needs the status, the reason and Retry-After.
              refusal = vouch.refusal(error);
              return null;
            },
          ),
      }),
    ],
    callbacks: {
      redirect: () => '/console',
      async jwt({ token }) {
        const member = await vouch.memberOf(token.sub ?? '');
        return member ? { sub: token.sub, name: member.name, email: member.email } : null;
      },
    },
    events: { signOut: (message) => vouch.signOut(('token' in message && message.token?.sub) || '') },
  });

  const response = await (request.method === 'POST' ? handlers.POST : handlers.GET)(request);
  return refusal ?? response;
}

export { handle as GET, handle as POST };
