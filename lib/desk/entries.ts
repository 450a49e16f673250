import { and, type Column, desc, eq, inArray, isNull, ne, sql } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { deskMessages, ratings } from '@/db/schema/desk';
import { events, runs, runWithOutcome } from '@/db/schema/runs';
import type { Entry } from '@/lib/protocol/api/desk-chat';
import { type PageQuery, pageOf } from '@/lib/protocol/endpoint';
import { toMessageEntry } from './conversation';

/** What follows an id's prefix sorts by time across kinds of id, so one cursor serves both tables. */
const stampOf = ({ id }: Entry) => id.slice(id.indexOf('_') + 1);
const isBefore = (id: Column, cursor?: string) =>
  cursor ? sql`split_part(${id}, '_', 2) collate "C" < ${cursor}` : undefined;

async function readTurns(db: Db, conversationId: string, { cursor, limit }: PageQuery): Promise<Entry[]> {
  const turns = await db
    .select({ run: runWithOutcome, rating: ratings })
    .from(runs)
    .leftJoin(ratings, eq(ratings.runId, runs.id))
    .where(and(eq(runs.conversationId, conversationId), isNull(runs.parentId), isBefore(runs.id, cursor)))
    .orderBy(desc(runs.turn))
    .limit(limit + 1);
  const ids = turns.map(({ run }) => run.id);
  const steered = await db
    .select({ runId: events.runId, payload: events.payload })
    .from(events)
    .where(and(inArray(events.runId, ids), eq(events.type, 'message.steered')))
    .orderBy(events.seq);

  return turns.map(({ run, rating }) => ({
    type: 'turn',
    id: run.id,
    at: run.createdAt.toISOString(),
    message: run.message ?? '',
    additions: steered.filter(({ runId }) => runId === run.id).map(({ payload }) => String(payload?.message ?? '')),
    status: run.status,
    stop_reason: run.stopReason,
    outcome: run.outcome,
    feedback: rating && { helpful: rating.helpful, resolved: rating.resolved, comment: rating.comment },
  }));
}

/** A page of a conversation, oldest first. Its cursor leads back in time. */
export async function readEntries(
  db: Db,
  conversation: { id: string; erasedAt: Date | null },
  page: PageQuery,
  reader: 'customer' | 'staff',
) {
  if (conversation.erasedAt) return { entries: [], next_cursor: null };
  const messages = await db
    .select()
    .from(deskMessages)
    .where(
      and(
        eq(deskMessages.conversationId, conversation.id),
        reader === 'staff' ? undefined : ne(deskMessages.kind, 'note'),
        isBefore(deskMessages.id, page.cursor),
      ),
    )
    .orderBy(desc(deskMessages.id))
    .limit(page.limit + 1);
  const merged = [...(await readTurns(db, conversation.id, page)), ...messages.map(toMessageEntry)];
  const newestFirst = merged.sort((a, b) => (stampOf(a) < stampOf(b) ? 1 : -1));
  const { items, next_cursor } = pageOf(newestFirst, page.limit, stampOf);
  return { entries: items.reverse(), next_cursor };
}
