import type { Db } from '@/db/client';
import { auditEntries } from '@/db/schema/platform';
import { ownerOf } from '@/lib/policy/principals';
import type { Principal } from '@/lib/protocol/scopes';
import { newId } from './ids';

interface Entry {
  /** Such as `skill.published`. */
  action: string;
  /** What it was done to, such as `skill:customer-support`. */
  subject: string;
  reason?: string;
  detail?: Record<string, unknown>;
}

/** Records who did what and why, in the transaction that does it. */
export async function audit(db: Db, actor: Principal | 'system', entry: Entry): Promise<void> {
  const who =
    actor === 'system'
      ? { actor, actorName: 'Vouch' }
      : { actor: ownerOf(actor), actorName: actor.name ?? ownerOf(actor) };
  await db.insert(auditEntries).values({ id: newId('aud'), ...who, ...entry });
}
