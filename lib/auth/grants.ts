import { can } from '@/lib/policy/principals';
import { Problem } from '@/lib/protocol/errors';
import type { Principal, Scope } from '@/lib/protocol/scopes';

/** Nobody hands out, or takes over, a key or an account that can do more than they can. */
export function checkHolds(actor: Principal, scopes: readonly Scope[]) {
  const missing = scopes.filter((scope) => !can(actor, scope));
  if (missing.length) throw new Problem('forbidden', `This takes scopes that you lack: ${missing.join(', ')}.`);
}

/** In the form that RFC 6750 and MCP ask for. Any one of the scopes would have been enough. */
export const missingScope = (what: string, accepted: Scope[]) =>
  new Problem('insufficient_scope', `${what} needs the scope ${accepted.join(' or ')}.`, {
    'www-authenticate': `Bearer error="insufficient_scope", scope="${accepted[0]}"`,
  });
