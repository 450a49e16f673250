import { expect, onTestFinished, test, vi } from 'vitest';
import { openPlatform } from '@/lib/platform/platform';
import { readSettings } from '@/lib/platform/settings';
import { testSettings } from '../support/client';
import { createTestDatabase } from '../support/database';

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
