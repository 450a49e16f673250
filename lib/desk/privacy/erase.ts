import { and, inArray, isNull, sql } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { handovers, ratings, tickets } from '@/db/schema/desk';
import { newId } from '@/lib/platform/ids';
import type { RunLog } from '../conversation';
import { findLinks, findOwnedTables, isAmong, KEPT_TABLES, leadsTo } from './links';

/** A run logs the facts that it was reminded of, so facts from these conversations have copies in the owner's others. */
const clearRecalledFacts = (tx: Db, ids: string[]) =>
  tx.execute(sql`update events set payload = jsonb_set(payload::jsonb, '{memory,facts}', '[]')::json
    where run_id = any(array(
      select runs.id from runs join conversations on conversations.id = runs.conversation_id
      where conversations.owner in (select owner from customer_facts where ${isAmong('conversation_id', ids)})))
    and type = 'turn.started' and json_array_length(payload -> 'memory' -> 'facts') > 0`);

/** Erases conversations in the given transaction, and returns what to call once that has committed. */
export async function eraseConversations(tx: Db, log: RunLog, ids: string[]): Promise<() => void> {
  // First, since it locks the conversations and ends their runs: nothing can be added behind what follows.
  const afterCommit = await log.erase(tx, ids);

  await clearRecalledFacts(tx, ids);
  await tx.update(tickets).set({ subject: '', description: '' }).where(inArray(tickets.conversationId, ids));
  await tx.update(ratings).set({ comment: null }).where(inArray(ratings.conversationId, ids));
  await tx.update(handovers).set({ summary: '' }).where(inArray(handovers.conversationId, ids));
  await tx
    .update(handovers)
    .set({ status: 'resolved', closedAt: new Date() })
    .where(and(inArray(handovers.conversationId, ids), isNull(handovers.closedAt)));

  // Each foreign key does what it would do if the conversation itself were deleted.
  for (const link of await findLinks(tx)) {
    if (KEPT_TABLES.includes(link.table)) continue;
    const table = sql.identifier(link.table);
    await tx.execute(
      link.optional
        ? sql`update ${table} set ${sql.identifier(link.column)} = null where ${leadsTo(link, ids)}`
        : sql`delete from ${table} where ${leadsTo(link, ids)}`,
    );
  }
  return afterCommit;
}

/** Deletes what is kept about these owners outside any conversation, and takes their name off the rows that stay. */
export async function forgetOwners(tx: Db, owners: string[]) {
  const nobody = `erased:${newId('own')}`;
  const owned = isAmong('owner', owners);
  for (const name of await findOwnedTables(tx)) {
    const table = sql.identifier(name);
    await tx.execute(
      KEPT_TABLES.includes(name)
        ? sql`update ${table} set owner = ${nobody} where ${owned}`
        : sql`delete from ${table} where ${owned}`,
    );
  }
}
