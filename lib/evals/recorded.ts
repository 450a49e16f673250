import { and, eq, inArray, isNull, type SQL } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { conversations, events, runs } from '@/db/schema/runs';
import type { RunEvent } from '@/lib/protocol/events';

/** A turn in which the agent had its say, as the log holds it. */
export interface RecordedTurn {
  run: typeof runs.$inferSelect;
  events: RunEvent[];
  request: { message?: string; input?: Record<string, unknown> };
}

export const isFinishedTurn = and(isNull(runs.parentId), inArray(runs.status, ['succeeded', 'failed']));

/** The first finished turns that match, in order. Erased turns, and those that a person had taken over, are left out. */
export async function readTurns(db: Db, where: SQL | undefined, limit: number): Promise<RecordedTurn[]> {
  const found = await db.select().from(runs).where(and(isFinishedTurn, where)).orderBy(runs.id).limit(limit);
  const ids = found.map((run) => run.id);
  const logged = await db.select().from(events).where(inArray(events.runId, ids)).orderBy(events.runId, events.seq);
  return found.flatMap((run) => {
    const log = logged
      .filter((row) => row.runId === run.id)
      .map(
        ({ envelope, seq, type, at, payload }) =>
          ({ ...envelope, seq, type, at: at.toISOString(), payload }) as RunEvent,
      );
    const payload = log.find((event) => event.type === 'run.created')?.payload;
    if (!payload || run.stopReason === 'taken_over') return [];
    const input = payload.input as RecordedTurn['request']['input'];
    return { run, events: log, request: input ? { input } : { message: payload.message } };
  });
}

/** Holds off an erasure until the transaction ends, so that no copy of erased words can be written after it. */
export async function isStillKept(tx: Db, conversationId: string): Promise<boolean> {
  const [row] = await tx.select().from(conversations).where(eq(conversations.id, conversationId)).for('share');
  return row?.erasedAt === null;
}
