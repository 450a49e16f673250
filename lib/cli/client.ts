import type { Command } from 'commander';
import type { Endpoint, ParamsOf, ResponseOf } from '@/lib/protocol/endpoint';

export interface ServerOptions {
  url: string;
  key?: string;
}

/** Adds the options of a command that works through a running server. */
export const withServerOptions = (command: Command) =>
  command
    .option(
      '--url <address>',
      "the server's address (VOUCH_URL)",
      process.env.VOUCH_URL ?? `http://127.0.0.1:${process.env.PORT || 3000}`,
    )
    .option('--key <key>', 'an API key (VOUCH_API_KEY, or else VOUCH_ADMIN_KEY)');

interface Input<E extends Endpoint> {
  params?: ParamsOf<E>;
  query?: Record<string, string>;
  /** JSON, or a form for an upload. */
  body?: unknown;
}

/** Calls endpoints by their declarations. A refusal becomes an error that says why. */
export function connect(options: ServerOptions) {
  let key = options.key || process.env.VOUCH_API_KEY || process.env.VOUCH_ADMIN_KEY;

  return async function call<E extends Endpoint>(
    endpoint: E,
    { params, query, body }: Input<E> = {},
  ): Promise<ResponseOf<E>> {
    const path = endpoint.path.replace(/\{(\w+)\}/g, (_, name) =>
      encodeURIComponent((params as Record<string, string>)[name] ?? ''),
    );
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${options.url.replace(/\/$/, '')}${path}?${new URLSearchParams(query)}`, {
      method: endpoint.method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(isJson && { 'content-type': 'application/json' }),
      },
      body: isJson ? JSON.stringify(body) : body,
    }).catch(() => {
      throw new Error(`No Vouch server answers at ${options.url}. Start one with "vouch start", or pass --url.`);
    });
    if (response.status === 401 && !key) throw new Error('This needs an API key: pass --key, or set VOUCH_API_KEY.');
    if (!response.ok) {
      const problem = await response.json().catch(() => null);
      throw new Error(problem?.detail ?? `The server answered ${response.status}.`);
    }
    key ||= response.headers.get('vouch-visitor') ?? undefined;
    return typeof endpoint.response === 'string' ? (response as ResponseOf<E>) : response.json();
  };
}
