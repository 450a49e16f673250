import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { codeOf, StartError } from '@/db/client';
import { packageRoot } from '@/lib/platform/paths';
import type { Settings } from '@/lib/platform/settings';
import type { Runtime } from '@/lib/runtime/runtime';
import { createApi } from './api';
import { guardPage } from './page-guard';

const API_PATH = /^\/(?:api\/(?!auth\/)|health\/|\.well-known\/|(?:mcp|widget\.js)(?:\?|$))/;
const BACKLOG = 4096;

export type Pages = 'built' | 'development' | 'none';

const starting: RequestListener = (request, response) => {
  const isLive = request.url === '/health/live';
  response.writeHead(isLive ? 200 : 503, {
    'content-type': `application/${isLive ? '' : 'problem+'}json`,
    'retry-after': '1',
  });
  response.end(
    JSON.stringify(isLive ? { ok: true } : { status: 503, code: 'unavailable', detail: 'Vouch is starting.' }),
  );
};

/** Takes the port before anything else is opened, so that a busy one is reported at once. */
export async function listen({ PORT, VOUCH_HOST }: Settings): Promise<{ server: Server; url: string }> {
  const server = createServer({ keepAliveTimeout: 65_000 }, starting);
  await once(server.listen(PORT, VOUCH_HOST, BACKLOG), 'listening').catch((error) => {
    throw new StartError(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${PORT} is already in use; stop the other program, or set PORT.`
        : `Vouch cannot listen on ${VOUCH_HOST}:${PORT} (${codeOf(error)}); check VOUCH_HOST and PORT.`,
    );
  });
  const host = ['0.0.0.0', '::'].includes(VOUCH_HOST) ? 'localhost' : VOUCH_HOST.replace(/.*:.*/, '[$&]');
  return { server, url: `http://${host}:${(server.address() as AddressInfo).port}` };
}

async function pageListener(server: Server, runtime: Runtime, dev: boolean): Promise<RequestListener> {
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  const { default: next } = await import('next');
  const { port } = server.address() as AddressInfo;
  const app = next({
    dev,
    dir: packageRoot,
    httpServer: server,
    hostname: runtime.settings.VOUCH_HOST,
    port,
    quiet: true,
  });
  // Next announces its configuration file even when told to be quiet. Its warnings and errors still show.
  const { log } = console;
  if (!dev) console.log = () => {};
  await app.prepare().finally(() => Object.assign(console, { log }));
  const render = app.getRequestHandler();
  return async (request, response) => {
    try {
      if (await guardPage(runtime, request, response)) await render(request, response);
    } catch (err) {
      runtime.log.error({ err }, 'A page failed');
      if (!response.headersSent) response.writeHead(503, { 'content-type': 'text/plain' });
      response.end('This page cannot be shown just now. Try again shortly.');
    }
  };
}

/** The API answers directly, at a fraction of a Next route handler's cost. Next serves the rest. */
export async function serve(server: Server, runtime: Runtime, pages: Pages): Promise<void> {
  const api = getRequestListener(createApi(runtime).fetch, { overrideGlobalObjects: false });
  const page = pages === 'none' ? undefined : await pageListener(server, runtime, pages === 'development');
  server.off('request', starting).on('request', (request, response) => {
    if (page && !API_PATH.test(request.url ?? '')) return page(request, response);
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('cache-control', 'no-store');
    response.setHeader('content-security-policy', "default-src 'none'; frame-ancestors 'none'");
    return api(request, response);
  });
}
