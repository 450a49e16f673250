import { and, desc, eq, inArray, isNotNull, isNull, ne, notExists, sql } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { settledQuestions } from '@/db/schema/imports';
import { runs } from '@/db/schema/runs';
import { type QuestionGroup, WORKBENCH_QUESTIONS } from '@/lib/protocol/api/imports-workbench';
import type { Page, PageQuery } from '@/lib/protocol/endpoint';
import type { JoinByMeaning } from './meaning';
import { MAX_QUESTION_LENGTH } from './past-questions';
import { groupBySimilarity } from './similarity';

const EXAMPLES = 4;

/** Questions that were refused for want of an article, rather than by a limit or a failure. */
export async function refusedQuestions(
  db: Db,
  joinByMeaning: JoinByMeaning,
  { cursor, limit }: PageQuery,
): Promise<Page<QuestionGroup>> {
  const refused = await db
    .select({ id: runs.id, at: runs.createdAt, text: sql<string>`left(${runs.message}, ${MAX_QUESTION_LENGTH})` })
    .from(runs)
    .where(
      and(
        inArray(runs.stopReason, ['no_evidence', 'declined', 'validation_failed']),
        ne(runs.channel, 'sandbox'),
        isNull(runs.parentId),
        isNotNull(runs.message),
        notExists(db.select().from(settledQuestions).where(eq(settledQuestions.runId, runs.id))),
      ),
    )
    .orderBy(desc(runs.id))
    .limit(WORKBENCH_QUESTIONS);

  const largestFirst = (a: unknown[], b: unknown[]) => b.length - a.length;
  const groups = joinByMeaning(groupBySimilarity(refused, ({ text }) => text).sort(largestFirst)).sort(largestFirst);
  const start = Number(cursor ?? 0);
  const items = groups.slice(start, start + limit).map((group) => {
    const [question = '', ...others] = new Set(group.map(({ text }) => text.trim()));
    return {
      question,
      examples: others.slice(0, EXAMPLES),
      run_ids: group
        .map(({ id }) => id)
        .sort()
        .reverse(),
      last_asked_at: new Date(Math.max(...group.map(({ at }) => at.getTime()))).toISOString(),
    };
  });
  return { items, next_cursor: start + limit < groups.length ? String(start + limit) : null };
}

export async function settleQuestions(db: Db, runIds: string[]): Promise<void> {
  await db
    .insert(settledQuestions)
    .select(db.select({ runId: runs.id }).from(runs).where(inArray(runs.id, runIds)))
    .onConflictDoNothing();
}
