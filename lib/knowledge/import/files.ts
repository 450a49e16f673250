import { setImmediate as breathe } from 'node:timers/promises';
import { and, asc, eq } from 'drizzle-orm';
import { type Db, isOutage } from '@/db/client';
import { importFiles } from '@/db/schema/imports';
import { FileError } from '@/lib/platform/file-error';
import { storable } from '@/lib/platform/text';
import type { Visibility } from '@/lib/protocol/api/knowledge';
import { Problem } from '@/lib/protocol/errors';
import { slices } from '../slices';
import type { FileRow, ImportContext, ImportRow } from './context';
import { noteArticles } from './origins';
import type { ParsedArticle } from './parsed';
import { ParserCrash } from './parser';

const MAX_ATTEMPTS = 4;
const PROBLEMS_SHOWN = 10;
export const CHARACTERS_A_SLICE = 200_000;
const CHARACTERS_OF_OVERHEAD = 1000;

export type FileResult = Pick<FileRow, 'status'> & Partial<Pick<FileRow, 'message' | 'removed' | 'digest'>>;

export function nextFiles(db: Db, importId: string, limit: number): Promise<FileRow[]> {
  const pending = and(eq(importFiles.importId, importId), eq(importFiles.status, 'pending'));
  return db.select().from(importFiles).where(pending).orderBy(asc(importFiles.id)).limit(limit);
}

const update = (db: Db, file: FileRow, change: Partial<FileRow>) =>
  db.update(importFiles).set(change).where(eq(importFiles.id, file.id));

/**
 * Does a file's work and records how it ended. A fault of the file ends only that file. A stop or an outage is thrown
 * on, and leaves the file pending for the next try.
 */
export async function settle(
  { db, log, bus }: ImportContext,
  file: FileRow,
  stop: AbortSignal,
  work: () => Promise<FileResult>,
): Promise<void> {
  let result: FileResult;
  try {
    if (file.attempts >= MAX_ATTEMPTS) throw new FileError('Vouch stopped each time that it read this file.');
    await update(db, file, { attempts: file.attempts + 1 });
    result = await work();
  } catch (err) {
    const isKnown = err instanceof FileError || err instanceof Problem;
    if (stop.aborted || (!isKnown && isOutage(err))) {
      await update(db, file, { attempts: file.attempts });
      throw err;
    }
    if (!isKnown || err instanceof ParserCrash)
      log.warn({ err, import: file.importId }, 'A file could not be imported');
    result = { status: 'failed', message: isKnown ? err.message : 'It could not be saved. The log has the details.' };
  }
  await update(db, file, { ...result, message: result.message ? storable(result.message) : null });
  bus.publish('imports', file.importId);
}

export function summarise(problems: string[] = []): string {
  const more =
    problems.length > PROBLEMS_SHOWN ? [`There are ${problems.length - PROBLEMS_SHOWN} more like these.`] : [];
  return [...problems.slice(0, PROBLEMS_SHOWN), ...more].join(' ');
}

interface Saving {
  batch: ImportRow;
  file: FileRow;
  articles: ParsedArticle[];
  origin?: string;
  /** For when neither the import nor the file says who may see an article. */
  inherited?: Visibility;
  url?: string;
}

export function storedForm(article: ParsedArticle, { batch, file, inherited, url }: Omit<Saving, 'articles'>) {
  const { id, title, text: markdown } = article;
  // Of the file and the person who imports it, either can keep an article internal.
  const visibility =
    batch.visibility === 'internal' ? 'internal' : (article.visibility ?? batch.visibility ?? inherited);
  return { id, title, markdown, visibility, source: batch.sourceId ? batch.name : file.path, url };
}

/** Saves a file's articles in slices. After a crash it goes on from the last slice that was counted. */
export async function saveArticles(context: ImportContext, saving: Saving, stop: AbortSignal): Promise<void> {
  const { db, store, bus } = context;
  const { batch, file, articles, origin } = saving;
  const tally = { expected: articles.length, documents: file.documents, created: file.created, updated: file.updated };
  const weigh = (article: ParsedArticle) => article.text.length + CHARACTERS_OF_OVERHEAD;
  for (const slice of slices(articles.slice(file.documents), CHARACTERS_A_SLICE, weigh)) {
    stop.throwIfAborted();
    const ids = slice.map((article) => article.id);
    if (origin) await noteArticles(db, { origin, importId: batch.id }, file.path, ids);
    const saved = await store.saveArticles(slice.map((article) => storedForm(article, saving)));
    tally.documents += slice.length;
    tally.created += saved.filter(({ change }) => change === 'created').length;
    tally.updated += saved.filter(({ change }) => change === 'updated').length;
    await update(db, file, { ...tally, attempts: 0 });
    bus.publish('imports', batch.id);
    await breathe();
  }
}
