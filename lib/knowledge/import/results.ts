import { and, asc, desc, eq, gt, inArray, isNotNull, lt, ne, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Db } from '@/db/client';
import { importFiles, importParts, imports } from '@/db/schema/imports';
import type { ImportFile, importFileFilter, KnowledgeImport } from '@/lib/protocol/api/imports';
import { type Page, type PageQuery, pageOf } from '@/lib/protocol/endpoint';
import { notFound } from '@/lib/protocol/errors';
import type { ImportContext, ImportRow } from './context';

const FAULTS_SHOWN = 3;

const files = importFiles;
const total = (value: SQL) => sql<number>`coalesce(sum(${value}), 0)::int`;
const withStatus = (status: ImportFile['status']) => total(sql`(${files.status} = ${status})::int`);
const tallies = {
  importId: files.importId,
  total: sql<number>`count(*)::int`,
  pending: withStatus('pending'),
  failed: withStatus('failed'),
  skipped: withStatus('skipped'),
  documents: total(sql`${files.documents}`),
  created: total(sql`${files.created}`),
  updated: total(sql`${files.updated}`),
  removed: total(sql`${files.removed}`),
  progress: sql<number>`avg(case when ${files.status} <> 'pending' then 1
    else ${files.documents}::float8 / greatest(${files.expected}, 1) end)::float8`,
};

async function describe(db: Db, batches: ImportRow[]): Promise<KnowledgeImport[]> {
  const ids = batches.map(({ id }) => id);
  const counted = await db.select(tallies).from(files).where(inArray(files.importId, ids)).groupBy(files.importId);
  return batches.flatMap((batch) => {
    const tally = counted.find(({ importId }) => importId === batch.id);
    if (!tally || batch.status === 'receiving') return [];
    const { documents, created, updated, removed, progress, total, pending, failed, skipped } = tally;
    return {
      id: batch.id,
      name: batch.name,
      source_id: batch.sourceId,
      status: batch.status,
      documents,
      error: batch.error,
      created,
      updated,
      removed,
      files: { total, pending, failed, skipped },
      progress,
      created_at: batch.createdAt.toISOString(),
      finished_at: batch.finishedAt?.toISOString() ?? null,
    };
  });
}

export async function findImports(db: Db, ids: string[]): Promise<KnowledgeImport[]> {
  return describe(db, await db.select().from(imports).where(inArray(imports.id, ids)));
}

export async function getImport(db: Db, id: string): Promise<KnowledgeImport> {
  const [found] = await findImports(db, [id]);
  if (!found) throw notFound('import');
  return found;
}

export async function listImports(db: Db, { cursor, limit }: PageQuery): Promise<Page<KnowledgeImport>> {
  const batches = await db
    .select()
    .from(imports)
    .where(and(ne(imports.status, 'receiving'), cursor ? lt(imports.id, cursor) : undefined))
    .orderBy(desc(imports.id))
    .limit(limit + 1);
  return pageOf(await describe(db, batches), limit, ({ id }) => id);
}

/** A file that failed, or of which a part was left out. */
const hasFault = and(isNotNull(files.message), ne(files.status, 'skipped'));

export async function listFiles(
  db: Db,
  id: string,
  filter: z.output<typeof importFileFilter>,
): Promise<Page<ImportFile>> {
  if ((await db.$count(imports, eq(imports.id, id))) === 0) throw notFound('import');
  const found = await db
    .select({
      id: files.id,
      path: files.path,
      status: files.status,
      documents: files.documents,
      message: files.message,
    })
    .from(files)
    .where(
      and(
        eq(files.importId, id),
        gt(files.id, Number(filter.cursor ?? 0)),
        filter.problems === 'true' ? hasFault : undefined,
      ),
    )
    .orderBy(asc(files.id))
    .limit(filter.limit + 1);
  return pageOf(found, filter.limit, (file) => String(file.id));
}

/** Ends an import: ready if it gave any article and has no `failure`. Its uploaded bytes are dropped. */
export async function finishImport(
  { db, bus }: ImportContext,
  id: string,
  { failure, warning }: { failure?: string; warning?: string } = {},
): Promise<void> {
  const { documents } = await getImport(db, id);
  const ofImport = eq(files.importId, id);
  const faults = await db.$count(files, and(ofImport, hasFault));
  const telling = faults > 0 || documents > 0 ? hasFault : isNotNull(files.message);
  const shown = await db.select().from(files).where(and(ofImport, telling)).orderBy(asc(files.id)).limit(FAULTS_SHOWN);
  const lines = [failure, warning, ...shown.map(({ path, message }) => `${path}: ${message}`)].filter(Boolean);
  if (faults > FAULTS_SHOWN) lines.push(`${faults - FAULTS_SHOWN} more files have a problem.`);
  const status = documents > 0 && !failure ? 'ready' : 'failed';
  await db.transaction(async (tx) => {
    await tx
      .update(imports)
      .set({ status, error: lines.join('\n') || null, finishedAt: new Date() })
      .where(eq(imports.id, id));
    await tx.delete(importParts).where(eq(importParts.importId, id));
  });
  bus.publish('imports', id);
}
