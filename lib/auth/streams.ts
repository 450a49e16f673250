import { and, eq, gt, ne, sql } from 'drizzle-orm';
import { openStreams } from '@/db/schema/auth';
import type { Platform } from '@/lib/platform/platform';

const SHARE_MS = 1000;

/** Open streams by caller: exact on this instance, and about a second old for the others. Opening one costs no query. */
export function createStreamCounts(platform: Platform) {
  const { db, instanceId: instance } = platform;
  const here = new Map<string, number>();
  let elsewhere: Record<string, number>[] = [];

  platform.every(SHARE_MS, async () => {
    if (!platform.hasPeers()) {
      elsewhere = [];
      return;
    }
    const row = { counts: Object.fromEntries(here), expiresAt: sql`now() + interval '5 seconds'` };
    await db
      .insert(openStreams)
      .values({ instance, ...row })
      .onConflictDoUpdate({ target: openStreams.instance, set: row });
    const others = and(ne(openStreams.instance, instance), gt(openStreams.expiresAt, sql`now()`));
    elsewhere = (await db.select().from(openStreams).where(others)).map(({ counts }) => counts);
  });
  platform.onStop(() => db.delete(openStreams).where(eq(openStreams.instance, instance)));

  return {
    of: (caller: string) => elsewhere.reduce((sum, counts) => sum + (counts[caller] ?? 0), here.get(caller) ?? 0),
    add(caller: string, change: 1 | -1) {
      const count = (here.get(caller) ?? 0) + change;
      if (count > 0) here.set(caller, count);
      else here.delete(caller);
    },
  };
}
