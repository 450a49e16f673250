import { send } from '@/components/api/request';

/** How the chat proves whose conversations it reads. */
export interface Identity {
  /** False for somebody who has never written, and so has nothing to restore. */
  known: boolean;
  /** The bearer token, or none to rely on the cookie. `create` is set for writes, which may start a visitor. */
  token(options: { create: boolean }): Promise<string | undefined>;
  /** Called after a 401. True when the request is worth repeating. */
  renew(): Promise<boolean>;
}

/** On Vouch's own page the first message sets a cookie that scripts cannot read. */
export function cookieIdentity(known: boolean): Identity {
  return { known, token: async () => undefined, renew: async () => false };
}

/** A visitor without a cookie. `keep` stores the token for the next page load. */
export function visitorIdentity(kept: string | null, keep: (token: string | null) => void): Identity {
  let current = kept;
  return {
    known: kept !== null,
    async token({ create }) {
      if (!current && create) {
        const response = await send({ method: 'POST', path: '/api/visitors' });
        current = (await response.json()).token;
        keep(current);
      }
      return current ?? undefined;
    },
    async renew() {
      current = null;
      keep(null);
      return true;
    },
  };
}

/** A customer whom the host site vouches for. `refresh` asks the host for a new JWT. */
export function customerIdentity(jwt: string, refresh: () => Promise<string | null>): Identity {
  let current = jwt;
  return {
    known: true,
    token: async () => current,
    async renew() {
      const fresh = await refresh();
      if (fresh && subjectOf(fresh) === subjectOf(jwt)) {
        current = fresh;
        return true;
      }
      // The host has moved on to somebody else, who must not see what is on the screen.
      if (fresh !== current) location.reload();
      return false;
    },
  };
}

/** Read only to tell customers apart. The server is what verifies the token. */
function subjectOf(jwt: string): unknown {
  try {
    return JSON.parse(atob((jwt.split('.')[1] ?? '').replaceAll('-', '+').replaceAll('_', '/'))).sub;
  } catch {
    return jwt;
  }
}
