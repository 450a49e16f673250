import { and, desc, eq, isNull, lt } from 'drizzle-orm';
import { apiKeys } from '@/db/schema/auth';
import { sha256 } from '@/lib/platform/digest';
import { newId } from '@/lib/platform/ids';
import type { Platform } from '@/lib/platform/platform';
import { ownerOf } from '@/lib/policy/principals';
import type { ApiKey } from '@/lib/protocol/api/auth';
import { type PageQuery, pageOf } from '@/lib/protocol/endpoint';
import { notFound } from '@/lib/protocol/errors';
import { scopes as allScopes, type Principal, type Scope } from '@/lib/protocol/scopes';
import { checkHolds } from './grants';
import { withdrawLinksOf } from './links';
import { isSameSecret, newToken } from './tokens';

const PREFIX = 'vouch_';

const admin: Principal = { kind: 'key', id: 'admin', name: 'Admin key', scopes: allScopes };

// Never cached, so a revoked key stops on every instance at once.
const FIND = `select id, name, to_json(scopes) as scopes,
    coalesce(last_used_at > now() - interval '1 minute', false) as "usedJustNow"
  from api_keys where digest = $1 and revoked_at is null`;

const present = (row: typeof apiKeys.$inferSelect): ApiKey => ({
  id: row.id,
  name: row.name,
  hint: row.hint,
  scopes: allScopes.filter((scope) => row.scopes.includes(scope)),
  created_by: row.creatorName,
  created_at: row.createdAt.toISOString(),
  last_used_at: row.lastUsedAt?.toISOString() ?? null,
  revoked_at: row.revokedAt?.toISOString() ?? null,
});

export function createKeys({ db, database, settings, bus, audit }: Platform) {
  return {
    async verify(key: string): Promise<Principal | undefined> {
      if (settings.VOUCH_ADMIN_KEY && isSameSecret(key, settings.VOUCH_ADMIN_KEY)) return admin;
      if (!key.startsWith(PREFIX)) return undefined;
      type Found = { id: string; name: string; scopes: Scope[]; usedJustNow: boolean };
      const [found] = await database.query<Found>(FIND, [sha256(key)]);
      if (!found) return undefined;
      const { id, name, scopes, usedJustNow } = found;
      if (!usedJustNow) await db.update(apiKeys).set({ lastUsedAt: new Date() }).where(eq(apiKeys.id, id));
      return { kind: 'key', id, name, scopes };
    },

    async create(actor: Principal, { name, scopes }: { name: string; scopes: Scope[] }) {
      checkHolds(actor, scopes);
      const key = PREFIX + newToken();
      const row = {
        id: newId('key'),
        name,
        digest: sha256(key),
        hint: key.slice(-4),
        scopes: [...new Set(scopes)],
        creatorName: actor.name ?? ownerOf(actor),
        createdAt: new Date(),
        lastUsedAt: null,
        revokedAt: null,
      };
      await db.transaction(async (tx) => {
        await tx.insert(apiKeys).values(row);
        await audit(tx, actor, { action: 'key.created', subject: `key:${row.id}`, detail: { name, scopes } });
      });
      bus.publish('keys');
      return { ...present(row), key };
    },

    async list({ cursor, limit }: PageQuery) {
      const rows = await db
        .select()
        .from(apiKeys)
        .where(cursor ? lt(apiKeys.id, cursor) : undefined)
        .orderBy(desc(apiKeys.id))
        .limit(limit + 1);
      return pageOf(rows.map(present), limit, ({ id }) => id);
    },

    async revoke(actor: Principal, id: string) {
      await db.transaction(async (tx) => {
        const revoked = await tx
          .update(apiKeys)
          .set({ revokedAt: new Date() })
          .where(and(eq(apiKeys.id, id), isNull(apiKeys.revokedAt)))
          .returning({ id: apiKeys.id });
        if (revoked.length) await audit(tx, actor, { action: 'key.revoked', subject: `key:${id}` });
        else if (!(await tx.$count(apiKeys, eq(apiKeys.id, id)))) throw notFound('key');
        await withdrawLinksOf(tx, { kind: 'key', id });
      });
      bus.publish('keys');
    },
  };
}
