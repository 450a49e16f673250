import type { Outbound } from '@/lib/platform/outbound';
import type { Connection, ToolSettings } from '@/lib/protocol/api/tools';
import { Problem } from '@/lib/protocol/errors';
import { ToolError } from '../tool';
import { NotDelivered, resultFrom, Unconfirmed } from './results';
import { withoutSecrets } from './secrets';

const MAX_RESPONSE_BYTES = 2_000_000;
const MAX_ERROR_LENGTH = 1000;
const URL_ARGUMENT = /\{([\w-]+)\}/g;
const BUSY = [408, 409, 425, 429];
const BEFORE_SENDING =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_(?:CONNECT_TIMEOUT|INVALID_ARG))$|CERT/;

export interface Request {
  input: Record<string, unknown>;
  /** Headers of ours, beside the operator's. */
  headers: Record<string, string>;
  signal: AbortSignal;
}

export const argumentsInUrl = (url: string) => [...url.matchAll(URL_ARGUMENT)].map(([, name = '']) => name);

const textOf = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : String(value));

function fillUrl(template: string, input: Request['input']): URL {
  const filled = template.replace(URL_ARGUMENT, (_, name) => {
    const value = textOf(input[name] ?? '');
    // Servers and proxies resolve dots even between encoded slashes, which would lead to another resource.
    if (!value || value.split(/[/\\]/).some((part) => /^\.\.?$/.test(part))) {
      throw new ToolError(`The argument ${name} cannot be used in an address.`);
    }
    return encodeURIComponent(value);
  });
  return new URL(filled);
}

/** Arguments fill the URL's braces. The others go in the query of a GET or DELETE, and otherwise in a JSON body. */
function encode(method: string, template: string, input: Request['input']): { url: URL; body?: string } {
  const url = fillUrl(template, input);
  const rest = Object.entries(input).filter(([name]) => !argumentsInUrl(template).includes(name));
  if (method !== 'GET' && method !== 'DELETE') return { url, body: JSON.stringify(Object.fromEntries(rest)) };
  for (const [name, value] of rest.filter(([name, value]) => value !== null && !url.searchParams.has(name))) {
    for (const item of [value].flat()) url.searchParams.append(name, textOf(item));
  }
  return { url };
}

async function readText(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_RESPONSE_BYTES) break;
  }
  const charset = /charset="?([\w-]+)/i.exec(response.headers.get('content-type') ?? '')?.[1];
  const { default: iconv } = await import('iconv-lite');
  return iconv.decode(Buffer.concat(chunks), charset && iconv.encodingExists(charset) ? charset : 'utf8');
}

function explain(error: Error): never {
  if (error instanceof Problem) throw new NotDelivered(error.message);
  const code = String((error.cause as { code?: string } | undefined)?.code);
  throw BEFORE_SENDING.test(code) ? new NotDelivered(`The service could not be reached (${code}).`) : error;
}

export async function callHttp(outbound: Outbound, settings: ToolSettings, connection: Connection, request: Request) {
  const { method, effect } = settings;
  const { url, body } = encode(method, connection.url, request.input);
  const headers = new Headers({ accept: 'application/json', ...(body && { 'content-type': 'application/json' }) });
  for (const [name, value] of Object.entries({ ...connection.headers, ...request.headers })) headers.set(name, value);

  // A redirect could carry the headers to a host that neither the operator nor the skill has allowed.
  const init = { method, headers: [...headers], body, redirect: 'manual', signal: request.signal } as const;
  const response = await outbound.fetch(url, init as RequestInit).catch(explain);
  const result = withoutSecrets(resultFrom(await readText(response)), connection);
  if (response.ok) return result === '' ? { status: 'done' } : result;

  const { status } = response;
  const message = `The service answered ${status}. ${textOf(result).slice(0, MAX_ERROR_LENGTH)}`.trim();
  if (BUSY.includes(status)) throw new NotDelivered(message);
  throw effect === 'read' || (status >= 400 && status < 500) ? new ToolError(message) : new Unconfirmed(message);
}
