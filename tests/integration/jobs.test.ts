import { once } from 'node:events';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rows } from '@/db/client';
import { openPlatform } from '@/lib/platform/platform';
import { readSettings } from '@/lib/platform/settings';
import { testSettings } from '../support/client';
import { createTestDatabase } from '../support/database';
import { startTestRuntime } from '../support/runtime';

test('a scheduled job runs when its minute comes', async () => {
  const database = await createTestDatabase();
  const platform = await openPlatform(readSettings({ ...testSettings, ...database.env }));
  onTestFinished(() => platform.stop().then(database.drop));
  let ran = false;
  platform.jobs.cron('tick', '* * * * *', async () => {
    ran = true;
  });

  // It starts just before a minute that has since come, so there is no minute to wait for.
  vi.setSystemTime(new Date().setSeconds(0, 0) - 100);
  await platform.start().finally(() => vi.useRealTimers());
  await expect.poll(() => ran).toBe(true);
});

test('a job that a stop interrupts is free for the next start', async () => {
  const database = await createTestDatabase();
  const open = () => openPlatform(readSettings({ ...testSettings, ...database.env }));
  const first = await open();
  let isWorking = false;
  const enqueue = first.jobs.define('long', async (_payload, { signal }) => {
    isWorking = true;
    await once(signal, 'abort');
    signal.throwIfAborted();
  });
  await first.start();
  await enqueue(first.db, {});
  await expect.poll(() => isWorking).toBe(true);
  await first.stop();

  const next = await open();
  onTestFinished(() => next.stop().then(database.drop));
  expect(await rows(next.db, sql`select locked_by from graphile_worker.jobs`)).toEqual([{ locked_by: null }]);
});

test("each of the product's scheduled jobs runs to its end", async () => {
  const app = await startTestRuntime();
  onTestFinished(app.stop);
  await app.admin.ask('How long does a refund take?');
  const { db } = app.runtime;
  const scheduled = sql`graphile_worker._private_known_crontabs`;
  await expect.poll(() => rows(db, sql`select from ${scheduled} where identifier = 'desk_retention'`)).toHaveLength(1);

  await db.execute(sql`select from ${scheduled}, graphile_worker.add_job(identifier, max_attempts => 1)`);
  await expect.poll(() => rows(db, sql`select task_identifier, last_error from graphile_worker.jobs`)).toEqual([]);
});
