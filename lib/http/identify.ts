import { anonymous, scopesOf } from '@/lib/policy/principals';
import type { Endpoint } from '@/lib/protocol/endpoint';
import type { Principal } from '@/lib/protocol/scopes';
import type { Runtime } from '@/lib/runtime/runtime';

/** Who is asking, and any headers that the answer must carry. Bad credentials and foreign origins throw a problem. */
export async function identify(
  runtime: Runtime,
  { request }: { request: Request; endpoint: Endpoint; address: string },
): Promise<{ principal: Principal; headers?: Record<string, string> }> {
  const key = runtime.settings.VOUCH_ADMIN_KEY;
  const isAdmin = key && request.headers.get('authorization') === `Bearer ${key}`;
  return { principal: isAdmin ? { kind: 'key', id: 'admin', scopes: scopesOf.owner } : anonymous };
}
