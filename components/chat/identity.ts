/**
 * How the chat proves whose conversations it reads. It sends a bearer token and never a cookie: a frame's cookies may
 * be blocked, and staff who try the chat must see what a customer would.
 */
export interface Identity {
  /** Null for somebody who has never written. */
  token(): string | null;
  /** The server has made the caller a visitor. */
  adopt(token: string): void;
  /** Called after a 401. True when the request is worth repeating. */
  renew(): Promise<boolean>;
}

/** `keep` stores the visitor's token for the next page load. */
export function visitorIdentity(kept: string | null, keep: (token: string | null) => void): Identity {
  let current = kept;
  function adopt(token: string | null) {
    current = token;
    keep(token);
  }
  return {
    token: () => current,
    adopt,
    async renew() {
      if (current === null) return false;
      adopt(null);
      return true;
    },
  };
}

/** A customer whom the host site vouches for. `refresh` asks the host for a new JWT. */
export function customerIdentity(jwt: string, refresh: () => Promise<string | null>): Identity {
  let current = jwt;
  return {
    token: () => current,
    adopt() {},
    async renew() {
      const fresh = await refresh();
      if (fresh && subjectOf(fresh) === subjectOf(jwt)) {
        current = fresh;
        return true;
      }
      // The host has moved on to somebody else, who must not see what is on the screen.
      location.reload();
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
