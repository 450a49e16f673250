import type { Principal } from './scopes';

export const SIGN_IN_PAGE = '/console/sign-in';

/** The server sets this request header to the caller's address before Next sees a sign-in, whatever the caller sent. */
export const ADDRESS_HEADER = 'x-vouch-address';

export interface CookieOptions {
  httpOnly: true;
  sameSite: 'lax';
  path: '/';
  secure: boolean;
}

/** What the next-auth route needs of the runtime. Next bundles that route on its own, so it is handed over as a global. */
export interface SignInBridge {
  secret: string;
  cookieName: string;
  cookieOptions(headers: Headers): CookieOptions;
  maxAgeSeconds: number;
  /** Resolves to a new session's token, or rejects with an error that `refusal` can answer. */
  signIn(credentials: unknown, address: string): Promise<string>;
  memberOf(session: string): Promise<Principal | undefined>;
  signOut(session: string): Promise<void>;
  refusal(error: unknown): Response;
  /** The answer when next-auth's own cookies are missing or do not match the form. */
  staleForm(): Response;
}

declare global {
  var vouchSignIn: SignInBridge | undefined;
}
