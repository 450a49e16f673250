import { StartError } from '@/db/client';
import { prepareDrain } from '@/lib/http/drain';
import { listen, type Pages, serve } from '@/lib/http/server';
import { readSettings } from '@/lib/platform/settings';
import { type Runtime, startRuntime } from '@/lib/runtime/runtime';
import { loadExtensions } from './extensions';

const SHUTDOWN_LIMIT_MS = 40_000;

function stopOnSignal(runtime: Runtime, drain?: () => Promise<void>) {
  let isStopping = false;
  async function stop() {
    if (isStopping) return;
    isStopping = true;
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS);
    await drain?.();
    await runtime.stop();
    process.exit(0);
  }
  process.on('SIGTERM', stop).on('SIGINT', stop);
  process.on('unhandledRejection', (err) => runtime.log.error({ err }, 'A promise was rejected with no handler'));
}

export async function startServer(pages: Pages) {
  Object.assign(process.env, { NODE_ENV: pages === 'development' ? 'development' : 'production' });
  const settings = readSettings(process.env);
  const { server, url } = await listen(settings);
  const runtime = await startRuntime(settings, await loadExtensions(settings.VOUCH_EXTENSIONS));
  const ownerLink = await runtime.auth.ownerLink();
  await serve(server, runtime, pages);
  stopOnSignal(runtime, prepareDrain(server));

  const origin = settings.VOUCH_PUBLIC_URL?.replace(/\/$/, '') ?? url;
  if (pages === 'none') return console.log(`Vouch is ready, with the API at ${url}`);
  const invitation = ownerLink ? `\nCreate the owner's account with this one-time link:\n  ${origin}${ownerLink}` : '';
  console.log(`Vouch is ready.\n  Chat:     ${origin}/\n  Console:  ${origin}/console${invitation}`);
}

export async function startWorker() {
  const settings = readSettings(process.env);
  if (!settings.DATABASE_URL)
    throw new StartError('A worker shares a Postgres server with other instances; set DATABASE_URL.');
  stopOnSignal(await startRuntime(settings, await loadExtensions(settings.VOUCH_EXTENSIONS)));
  console.log('Vouch is ready, as a worker.');
}
