import { and, eq } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { importFiles, imports } from '@/db/schema/imports';
import { sha256 } from '@/lib/platform/digest';
import { importLimits } from '@/lib/protocol/api/imports';
import { slices } from '../slices';
import type { FileRow, ImportContext, ImportRow } from './context';
import { saveFileArticles } from './file-articles';
import { type FileResult, nextFiles, settle, summarise } from './files';
import { droppedArticles, releaseArticles } from './origins';
import { finishImport, getImport } from './results';
import { createSiteReader, isSitemapAddress, pageAddress } from './site-reader';

/** Sites take turns, so that a slow one does not keep the others waiting. */
const TURN_MS = 30_000;
const NOT_A_PAGE =
  /\.(png|jpe?g|gif|svg|webp|ico|css|js|json|xml|rss|atom|zip|gz|dmg|exe|mp[34]|mov|woff2?|csv|xlsx?)$/i;

/** Crawls for one turn, and says whether the crawl has ended. Its rows are its frontier, so it resumes anywhere. */
export async function runCrawl(context: ImportContext, batch: ImportRow, stop: AbortSignal): Promise<boolean> {
  const { db, parser } = context;
  const read = createSiteReader(context.outbound, stop);
  const origin = batch.sourceId ?? batch.id;
  let { scope } = batch;
  const inScope = (url: string) => scope === null || isUnder(scope, url);

  async function visit(page: FileRow): Promise<FileResult> {
    const fetched = await read(page.path, inScope);
    if ('skipped' in fetched) return { status: 'skipped', message: fetched.skipped };
    const { path: url, format } = fetched.file;
    const isSitemap = format === 'sitemap';
    if (scope === null) {
      scope = isSitemap ? new URL('/', url).href : scopeOf(page.path, url);
      await db.update(imports).set({ scope }).where(eq(imports.id, batch.id));
    }

    const { articles, links = [], problems, skipped } = await parser.parse(fetched.file, stop);
    const found = links.flatMap((link) => pageAddress(link) ?? []).filter(inScope);
    const pages = found.filter(
      (link) => (isSitemap && isSitemapAddress(link)) || !NOT_A_PAGE.test(new URL(link).pathname),
    );
    if (isSitemap && pages.length === 0)
      return { status: 'failed', message: 'The sitemap lists no pages on its own site.' };
    if (isSitemap || page.follow) await addPages(db, batch.id, pages, !isSitemap);
    if (skipped) return { status: 'skipped', message: skipped };

    const digest = sha256(articles.map(({ title, text }) => `${title}\n${text}`).join());
    const [twin] = await db
      .select()
      .from(importFiles)
      .where(and(eq(importFiles.importId, batch.id), eq(importFiles.digest, digest)));
    if (twin) return { status: 'skipped', message: `It is the same as ${twin.path}` };
    await saveFileArticles(context, { batch, file: page, articles, origin, url }, stop);
    return { status: 'imported', message: summarise(problems), digest };
  }

  const turnEnds = Date.now() + TURN_MS;
  while (Date.now() < turnEnds) {
    const [page] = await nextFiles(db, batch.id, 1);
    if (page) await settle(context, page, stop, () => visit(page));
    else if (await conclude(context, batch.id, origin)) return true;
  }
  return false;
}

/** `/help` and `/help/index.html` both stand for all of `/help/`, also when they redirect to a page within it. */
function scopeOf(asked: string, reached: string): string {
  const folderOf = (url: string) => new URL(url).pathname.replace(/\/[^/]*\.[a-z]+$|\/?$/i, '/');
  const wide = new URL(reached).origin + folderOf(asked);
  return isUnder(wide, reached) ? wide : new URL(reached).origin + folderOf(reached);
}

function isUnder(scope: string, url: string): boolean {
  const place = (address: string) => {
    const { host, pathname } = new URL(address);
    return host.replace(/^www\./, '') + pathname;
  };
  return `${place(url)}/`.startsWith(place(scope));
}

/** Adds the pages that the crawl does not know yet, up to its limit, and returns how many those were. */
async function addPages(db: Db, importId: string, urls: string[], follow: boolean): Promise<number> {
  const known = await db.$count(importFiles, eq(importFiles.importId, importId));
  let added = 0;
  for (const slice of slices([...new Set(urls)], 200)) {
    const room = importLimits.sitePages - known - added;
    if (room <= 0) break;
    const rows = slice.slice(0, room).map((path) => ({ importId, path, follow }));
    added += (await db.insert(importFiles).values(rows).onConflictDoNothing().returning({ id: importFiles.id })).length;
  }
  return added;
}

/**
 * Removes the articles whose pages are gone, and ends the crawl. An outage must not look like pages being withdrawn.
 * It returns false when it has first added pages to check.
 */
async function conclude(context: ImportContext, importId: string, origin: string): Promise<boolean> {
  const { db } = context;
  const { documents, files } = await getImport(db, importId);
  const dropped = await droppedArticles(db, { origin, importId });
  const ofImport = eq(importFiles.importId, importId);
  let notes = {};
  if (files.total >= importLimits.sitePages) {
    notes = {
      warning: `The crawl stopped at the limit of ${importLimits.sitePages} pages. Add the site's sections one by one.`,
    };
  } else if (documents === 1 && dropped.length > 3) {
    notes = { failure: 'The site gave a single page, as it would during maintenance, so its articles were kept.' };
  } else if (documents > 0) {
    // A page that failed may have been the only way to these.
    const paths = dropped.map(({ path }) => path);
    if (files.failed > 0 && (await addPages(db, importId, paths, false)) > 0) return false;
    const failed = await db
      .select()
      .from(importFiles)
      .where(and(ofImport, eq(importFiles.status, 'failed')));
    const unknown = new Set(failed.map(({ path }) => path));
    const gone = dropped.filter(({ path }) => !unknown.has(path)).map(({ id }) => id);
    const removed = await releaseArticles(context, origin, gone, 'delete');
    const [first] = await db.select().from(importFiles).where(ofImport).orderBy(importFiles.id).limit(1);
    if (first && removed > 0) await db.update(importFiles).set({ removed }).where(eq(importFiles.id, first.id));
  }
  await finishImport(context, importId, notes);
  return true;
}
