import { listen, serve } from '@/lib/http/server';
import { readSettings } from '@/lib/platform/settings';
import { type Extensions, startRuntime } from '@/lib/runtime/runtime';
import { callersOf, testSettings } from './client';
import { createTestDatabase } from './database';

interface Options extends Extensions {
  env?: Record<string, string>;
  /** From `createTestDatabase`, to restart on it or share it. The caller then drops it. */
  database?: Awaited<ReturnType<typeof createTestDatabase>>;
}

/** The whole runtime and its API in this process, with no pages. Start one for each test file. */
export async function startTestRuntime({ env, database: shared, ...extensions }: Options = {}) {
  const database = shared ?? (await createTestDatabase());
  const settings = readSettings({ ...testSettings, ...database.env, ...env });
  const { server, url } = await listen(settings);
  const runtime = await startRuntime(settings, extensions);
  await serve(server, runtime, 'none');
  return {
    runtime,
    database,
    ...callersOf(url),
    async stop() {
      server.close().closeAllConnections();
      await runtime.stop();
      if (!shared) await database.drop();
    },
  };
}
