import { formatOf } from '@/lib/protocol/api/imports';
import type { FileRow, ImportContext, ImportRow } from './context';
import { CHARACTERS_A_SLICE, storedForm } from './file-articles';
import { updateFiles } from './files';
import type { Parsed, ParsedArticle } from './parsed';

export const FILES_TOGETHER = 50;

/** Quick to read, and one article each. */
const isSmallFormat = ({ path }: FileRow) => ['markdown', 'text', 'html'].includes(formatOf(path) ?? '');

/**
 * Imports the leading files of a list in one go, since a transaction for each would cost more than the articles do.
 * It takes only files that have not been tried and that read cleanly, and says whether there were any. Every other
 * file, and these too if saving them fails, is left pending to be imported alone.
 */
export async function importTogether(
  { db, store, bus }: ImportContext,
  batch: ImportRow,
  files: FileRow[],
  read: (file: FileRow) => Promise<Parsed>,
): Promise<boolean> {
  const group: { file: FileRow; article: ParsedArticle }[] = [];
  let characters = 0;
  for (const file of files) {
    if (file.attempts > 0 || file.documents > 0 || !isSmallFormat(file) || characters >= CHARACTERS_A_SLICE) break;
    const [article] = (await read(file).catch(() => undefined))?.articles ?? [];
    if (!article) break;
    group.push({ file, article });
    characters += article.text.length;
  }
  if (group.length === 0) return false;

  const grouped = group.map(({ file }) => file);
  await updateFiles(db, grouped, { attempts: 1 });
  const saved = await store
    .saveArticles(group.map(({ file, article }) => storedForm(article, { batch, file })))
    .catch(() => []);
  for (const change of new Set(saved.map((result) => result.change))) {
    const members = grouped.filter((_, index) => saved[index]?.change === change);
    const [created, updated] = [Number(change === 'created'), Number(change === 'updated')];
    await updateFiles(db, members, { status: 'imported', expected: 1, documents: 1, created, updated });
  }
  bus.publish('imports', batch.id);
  return true;
}
