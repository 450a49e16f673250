import { and, eq, inArray, ne } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { importedArticles } from '@/db/schema/imports';
import { articles } from '@/db/schema/knowledge';
import { slices } from '../slices';
import type { ImportContext } from './context';

/** A sheet or a site: a whole collection, of which each import gives the current state. */
export interface Origin {
  origin: string;
  importId: string;
}

export async function noteArticles(db: Db, { origin, importId }: Origin, path: string, ids: string[]): Promise<void> {
  await db
    .insert(importedArticles)
    .values(ids.map((documentId) => ({ origin, documentId, path, importId, firstImportId: importId })))
    .onConflictDoUpdate({ target: [importedArticles.origin, importedArticles.documentId], set: { importId, path } });
}

/** What the origin gave before and has not given in this import. */
export function droppedArticles(db: Db, { origin, importId }: Origin) {
  return db
    .select({ id: importedArticles.documentId, path: importedArticles.path })
    .from(importedArticles)
    .where(and(eq(importedArticles.origin, origin), ne(importedArticles.importId, importId)));
}

/** Whether this import has any article in common with the origin's earlier ones. */
export async function overlapsEarlier(db: Db, { origin, importId }: Origin): Promise<boolean> {
  const { importId: last, firstImportId: first } = importedArticles;
  const shared = and(eq(importedArticles.origin, origin), eq(last, importId), ne(first, importId));
  return (await db.$count(importedArticles, shared)) > 0;
}

/** Whether the origin has articles, and all of them are internal. */
export async function isInternal(db: Db, origin: string): Promise<boolean> {
  const kinds = await db
    .selectDistinct({ visibility: articles.visibility })
    .from(importedArticles)
    .innerJoin(articles, eq(articles.id, importedArticles.documentId))
    .where(eq(importedArticles.origin, origin));
  return kinds.length === 1 && kinds[0]?.visibility === 'internal';
}

/** Takes articles from an origin. With `delete`, those that no other origin gives are deleted. It returns how many. */
export async function releaseArticles(
  { db, store }: ImportContext,
  origin: string,
  ids: string[],
  fate: 'keep' | 'delete',
): Promise<number> {
  let deleted = 0;
  for (const slice of slices(ids, 200)) {
    const inSlice = inArray(importedArticles.documentId, slice);
    if (fate === 'delete') {
      const elsewhere = await db
        .select()
        .from(importedArticles)
        .where(and(inSlice, ne(importedArticles.origin, origin)));
      const orphans = slice.filter((id) => !elsewhere.some((row) => row.documentId === id));
      await store.deleteArticles(orphans);
      deleted += orphans.length;
    }
    await db.delete(importedArticles).where(and(inSlice, eq(importedArticles.origin, origin)));
  }
  return deleted;
}
