import { setImmediate as breathe } from 'node:timers/promises';
import type { Visibility } from '@/lib/protocol/api/knowledge';
import type { ArticleInput } from '../prepare';
import { slices } from '../slices';
import type { FileRow, ImportContext, ImportRow } from './context';
import { updateFiles } from './files';
import { noteArticles } from './origins';
import type { ParsedArticle } from './parsed';

export const CHARACTERS_A_SLICE = 200_000;
const CHARACTERS_OF_OVERHEAD = 1000;

interface Saving {
  batch: ImportRow;
  file: FileRow;
  articles: ParsedArticle[];
  origin?: string;
  /** For when neither the import nor the file says who may see an article. */
  inherited?: Visibility;
  url?: string;
}

export function storedForm(
  article: ParsedArticle,
  { batch, file, inherited, url }: Omit<Saving, 'articles'>,
): ArticleInput {
  const { id, title, text: markdown } = article;
  // Of the file and the person who imports it, either can keep an article internal.
  const visibility =
    batch.visibility === 'internal' ? 'internal' : (article.visibility ?? batch.visibility ?? inherited);
  return { id, title, markdown, visibility, source: batch.sourceId ? batch.name : file.path, url };
}

/** Saves a file's articles in slices. After a crash it goes on from the last slice that was counted. */
export async function saveFileArticles(context: ImportContext, saving: Saving, stop: AbortSignal): Promise<void> {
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
    await updateFiles(db, [file], { ...tally, attempts: 0 });
    bus.publish('imports', batch.id);
    await breathe();
  }
}
