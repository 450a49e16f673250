import { newId } from '@/lib/platform/ids';
import { scopesOf } from '@/lib/policy/principals';
import type { Principal } from '@/lib/protocol/scopes';
import { isSameSecret, signature } from './tokens';

const visitor = (id: string): Principal => ({ kind: 'visitor', id, scopes: scopesOf.visitor });

/** A visitor is a signed id and has no row, so recognising one costs no query. */
export function createVisitors(key: string) {
  const tokenOf = (id: string) => `${id}.${signature(key, id)}`;
  return {
    create() {
      const id = newId('vis');
      return { principal: visitor(id), token: tokenOf(id) };
    },
    verify(token: string): Principal | undefined {
      const [id = ''] = token.split('.', 1);
      return isSameSecret(token, tokenOf(id)) ? visitor(id) : undefined;
    },
  };
}
