import { pathToFileURL } from 'node:url';
import { StartError } from '@/db/client';
import { listen, type Pages, serve } from '@/lib/http/server';
import { readSettings, type Settings } from '@/lib/platform/settings';
import { type Extensions, type Runtime, startRuntime } from '@/lib/runtime/runtime';

const SHUTDOWN_LIMIT_MS = 40_000;

async function loadExtensions({ VOUCH_EXTENSIONS: file }: Settings): Promise<Extensions> {
  if (!file) return {};
  const loaded = await import(pathToFileURL(file).href).catch((error) => {
    throw new StartError(`The module in VOUCH_EXTENSIONS cannot be loaded: ${error.message}`);
  });
  if (typeof loaded.default !== 'object')
    throw new StartError('The module in VOUCH_EXTENSIONS needs an object as its default export.');
  return loaded.default;
}

function stopOnSignal(runtime: Runtime, stopAccepting = () => {}) {
  let isStopping = false;
  async function stop() {
    if (isStopping) return;
    isStopping = true;
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS);
    stopAccepting();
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
  const runtime = await startRuntime(settings, await loadExtensions(settings));
  const ownerLink = await runtime.auth.ownerLink();
  await serve(server, runtime, pages);
  stopOnSignal(runtime, () => server.close());

  const origin = settings.VOUCH_PUBLIC_URL?.replace(/\/$/, '') ?? url;
  if (pages === 'none') return console.log(`Vouch is ready, with the API at ${url}`);
  console.log(`Vouch is ready.\n  Chat:     ${origin}/\n  Console:  ${origin}/console`);
  if (ownerLink) console.log(`Create the owner's account with this one-time link:\n  ${origin}${ownerLink}`);
}

export async function startWorker() {
  const settings = readSettings(process.env);
  if (!settings.DATABASE_URL)
    throw new StartError('A worker shares a Postgres server with other instances; set DATABASE_URL.');
  stopOnSignal(await startRuntime(settings, await loadExtensions(settings)));
  console.log('Vouch is ready, as a worker.');
}
