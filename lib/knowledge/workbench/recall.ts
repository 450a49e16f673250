import { and, asc, countDistinct, desc, eq, gt, inArray, lt, max, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Db } from '@/db/client';
import { citedPassages } from '@/db/schema/imports';
import { articles, chunks } from '@/db/schema/knowledge';
import { runOutcome, runs, runWithOutcome } from '@/db/schema/runs';
import { audit } from '@/lib/platform/audit';
import type { RecalledAnswer, RecalledArticle, recallDecision } from '@/lib/protocol/api/imports-workbench';
import { type Page, type PageQuery, pageOf } from '@/lib/protocol/endpoint';
import type { Principal } from '@/lib/protocol/scopes';

export type SendCorrection = (
  sender: Principal,
  conversationIds: string[],
  text: string,
  tx: Db,
) => Promise<{ sent: number; emailed: number }>;

/** Runs commit out of order, and instances' clocks differ, so indexing starts this long before the last that it has. */
const OVERLAP_MS = 60_000;

const cited = citedPassages;
const ofArticle = eq(articles.id, cited.documentId);
/** A chunk's id lasts as long as its text, so a passage has changed exactly when its chunk is gone. */
const isOutdated = and(
  gt(articles.revision, 1),
  gt(articles.revision, cited.settledRevision),
  sql`not exists (select from ${chunks} where ${chunks.id} = ${cited.chunkId})`,
);

/** Brings the index of citations up to date. Doing it here keeps a write off the path of every answer. */
export async function indexCitations(db: Db): Promise<void> {
  const [last] = await db.select({ at: max(cited.answeredAt) }).from(cited);
  const since = new Date((last?.at?.getTime() ?? OVERLAP_MS) - OVERLAP_MS).toISOString();
  await db.execute(sql`insert into ${cited} (run_id, chunk_id, document_id, answered_at, settled_revision)
    select runs.id, citation ->> 'chunk_id', citation ->> 'document_id', runs.finished_at, (citation ->> 'revision')::int
    from runs, json_array_elements(${runOutcome} -> 'citations') as citation
    where runs.finished_at > ${since}::text::timestamptz and runs.parent_id is null
      and runs.channel <> 'sandbox'
      and not exists (select from ${cited} as known where known.run_id = runs.id)
    on conflict do nothing`);
}

export async function recalledArticles(
  db: Db,
  { cursor, limit, document_id }: PageQuery & { document_id?: string },
): Promise<Page<RecalledArticle>> {
  await indexCitations(db);
  const found = await db
    .select({
      document_id: articles.id,
      title: articles.title,
      at: articles.updatedAt,
      answers: countDistinct(cited.runId),
    })
    .from(cited)
    .innerJoin(articles, ofArticle)
    .where(and(isOutdated, gt(articles.id, cursor ?? ''), document_id ? eq(articles.id, document_id) : undefined))
    .groupBy(articles.id)
    .orderBy(asc(articles.id))
    .limit(limit + 1);
  const items = found.map(({ at, ...article }) => ({ ...article, updated_at: at.toISOString() }));
  return pageOf(items, limit, (article) => article.document_id);
}

export async function recalledAnswers(
  db: Db,
  documentId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<RecalledAnswer>> {
  await indexCitations(db);
  const outdated = db
    .select({
      runId: cited.runId,
      chunkIds: sql<string[]>`json_agg(${cited.chunkId})`.as('chunk_ids'),
      correctedAt: max(cited.correctedAt).as('corrected_at'),
    })
    .from(cited)
    .innerJoin(articles, ofArticle)
    .where(and(eq(cited.documentId, documentId), isOutdated, cursor ? lt(cited.runId, cursor) : undefined))
    .groupBy(cited.runId)
    .orderBy(desc(cited.runId))
    .limit(limit + 1)
    .as('outdated');
  const found = await db
    .select({ run: runWithOutcome, chunkIds: outdated.chunkIds, correctedAt: outdated.correctedAt })
    .from(outdated)
    .innerJoin(runs, eq(runs.id, outdated.runId))
    .orderBy(desc(runs.id));
  const items = found.map(({ run, chunkIds, correctedAt }) => {
    const citations = run.outcome?.citations.filter(({ chunk_id }) => chunkIds.includes(chunk_id)) ?? [];
    return {
      run_id: run.id,
      conversation_id: run.conversationId,
      question: run.message ?? '',
      answer: run.outcome?.text ?? '',
      answered_at: (run.finishedAt ?? run.createdAt).toISOString(),
      excerpts: citations.map(({ excerpt }) => excerpt),
      revision: citations[0]?.revision ?? 1,
      corrected_at: correctedAt?.toISOString() ?? null,
    };
  });
  return pageOf(items, limit, (answer) => answer.run_id);
}

/** Marking the answers and sending commit together, so a second click or a second member of staff sends nothing. */
export async function settleRecall(
  db: Db,
  send: SendCorrection,
  request: { actor: Principal; documentId: string } & z.output<typeof recallDecision>,
) {
  const { actor, documentId, run_ids, text } = request;
  await indexCitations(db);
  return db.transaction(async (tx) => {
    const chosen = tx.select({ id: runs.conversationId }).from(runs).where(inArray(runs.id, run_ids));
    // A correction goes to a conversation, so it also covers the other answers in it.
    const covered =
      text === null ? run_ids : tx.select({ id: runs.id }).from(runs).where(inArray(runs.conversationId, chosen));
    const settled = await tx
      .update(cited)
      .set({ settledRevision: sql`${articles.revision}`, ...(text !== null && { correctedAt: new Date() }) })
      .from(articles)
      .where(and(ofArticle, eq(cited.documentId, documentId), inArray(cited.runId, covered), isOutdated))
      .returning({ runId: cited.runId });
    if (settled.length === 0) return { sent: 0, emailed: 0 };
    const action = text === null ? 'recall.dismissed' : 'recall.corrected';
    await audit(tx, actor, { action, subject: `article:${documentId}`, detail: { answers: settled.length } });
    if (text === null) return { sent: 0, emailed: 0 };
    const ids = settled.map(({ runId }) => runId);
    const conversations = await tx.selectDistinct({ id: runs.conversationId }).from(runs).where(inArray(runs.id, ids));
    return send(
      actor,
      conversations.map(({ id }) => id),
      text,
      tx,
    );
  });
}
