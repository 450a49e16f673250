import { and, asc, eq, isNull, lt, or } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { imports } from '@/db/schema/imports';
import { newId } from '@/lib/platform/ids';
import type { Platform } from '@/lib/platform/platform';
import type { Visibility } from '@/lib/protocol/api/knowledge';
import type { Principal } from '@/lib/protocol/scopes';
import type { ArticleStore, ImportContext } from './context';
import { runCrawl } from './crawl';
import { createParser } from './parser';
import { createSources } from './sources';
import { receiveUpload, runUpload } from './upload';

const HOUR_MS = 3_600_000;
const HISTORY_DAYS = 90;

/** Imports as durable jobs. All of an import's state is in its rows, so running its job again goes on where it was. */
export function createImporter(platform: Platform, store: ArticleStore) {
  const { db, log, bus, outbound, jobs, audit } = platform;
  const context: ImportContext = { db, log, bus, outbound, store, parser: createParser() };
  const isRunning = eq(imports.status, 'running');
  platform.onStop(context.parser.release);

  // Whichever job runs takes the oldest upload, so that of two versions of a file the later wins, even after a retry.
  const enqueueUploads = jobs.define('imports.uploads', async (_payload: object, { signal }) => {
    await resumable(
      signal,
      () => startUploads(db),
      async () => {
        const oldest = () =>
          db
            .select()
            .from(imports)
            .where(and(isRunning, isNull(imports.sourceId)))
            .orderBy(asc(imports.id))
            .limit(1);
        for (let [batch] = await oldest(); batch; [batch] = await oldest()) await runUpload(context, batch, signal);
      },
    );
  });

  const enqueueCrawl = jobs.define('imports.crawl', async ({ id }: { id: string }, { signal }) => {
    await resumable(
      signal,
      () => startCrawl(db, id),
      async () => {
        const [batch] = await db
          .select()
          .from(imports)
          .where(and(isRunning, eq(imports.id, id)));
        if (batch && !(await runCrawl(context, batch, signal))) await startCrawl(db, id);
      },
    );
  });

  const startUploads = (tx: Db): Promise<void> => enqueueUploads(tx, {}, { queue: 'uploads' });
  const startCrawl = (tx: Db, id: string): Promise<void> => enqueueCrawl(tx, { id }, { queue: 'crawls' });
  const sources = createSources(context, startCrawl);

  jobs.cron('imports_schedule', '*/5 * * * *', async () => {
    await sources.syncDue();
    const before = (hours: number) => lt(imports.createdAt, new Date(Date.now() - hours * HOUR_MS));
    const abandoned = and(eq(imports.status, 'receiving'), before(1));
    await db.delete(imports).where(and(isNull(imports.sourceId), or(abandoned, before(24 * HISTORY_DAYS))));
  });

  return {
    sources,
    /** Resolves to the import's id once the files are stored. */
    async upload(actor: Principal, files: File[], visibility?: Visibility): Promise<string> {
      const id = newId('imp');
      await receiveUpload(context, id, files, visibility);
      await db.transaction(async (tx) => {
        await tx.update(imports).set({ status: 'running' }).where(eq(imports.id, id));
        await audit(tx, actor, {
          action: 'knowledge.imported',
          subject: `import:${id}`,
          detail: { files: files.length },
        });
        await startUploads(tx);
      });
      bus.publish('imports', id);
      return id;
    },
  };
}

/** A shutdown is no failure: the work is queued again at once, without the wait that a retry has. */
async function resumable(stop: AbortSignal, requeue: () => Promise<void>, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!stop.aborted) throw error;
    await requeue();
  }
}
