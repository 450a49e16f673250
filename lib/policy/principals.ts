import { type Principal, type Scope, scopes } from '@/lib/protocol/scopes';

const ownerOnly: Scope[] = ['settings:write', 'keys:write', 'team:write'];

/** What each kind of person may do. A key has the scopes that it was given. */
export const scopesOf = {
  owner: scopes,
  staff: scopes.filter((scope) => !ownerOnly.includes(scope)),
  visitor: ['runs:write', 'kb:read', 'ticket:write', 'orders:read', 'orders:write'],
} satisfies Record<string, Scope[]>;

export const anonymous: Principal = { kind: 'anonymous', id: '', scopes: [] };

export const can = (principal: Principal, scope: Scope) => principal.scopes.includes(scope);

/** Members of the public: they reach only their own conversations, and only the customer's view of them. */
export const isPublic = (principal: Principal) => principal.kind !== 'staff' && principal.kind !== 'key';

/** The value of an `owner` column, such as `visitor:abc` or `customer:42`. */
export const ownerOf = (principal: Pick<Principal, 'kind' | 'id'>) => `${principal.kind}:${principal.id}`;
