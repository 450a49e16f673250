import { APICallError } from '@ai-sdk/provider';
import { ModelError } from '@/lib/agent/model';
import { Problem } from '@/lib/protocol/errors';
import type { Connection } from './connection';

const MAX_MESSAGE_LENGTH = 400;

/** Turns whatever a provider threw, or sent inside a stream, into an error that says whether to try again. */
export function modelErrorOf(error: unknown, connection: Connection): ModelError {
  if (error instanceof ModelError) return error;
  const causes = causesOf(error);
  const problem = causes.find((cause) => cause instanceof Problem);
  if (problem) return new ModelError(problem.code, problem.message, false);

  const call = APICallError.isInstance(error) ? error : undefined;
  const status = call?.statusCode ?? statusIn(error);
  const said = withoutKeys(messageOf(status === 200 ? causes.at(-1) : error) || (call?.responseBody ?? ''), connection);
  const fail = (code: string, what: string, retryable: boolean) =>
    new ModelError(code, `${what}${said ? `: ${said}` : '.'}`, retryable, retryAfterMs(call?.responseHeaders));

  if (status === undefined && call) return fail('unreachable', 'The provider could not be reached', true);
  if (status === undefined && causes.some(isNetworkError)) return fail('unreachable', 'The connection failed', true);
  if (status === undefined || status === 200) return fail('stream_broken', 'The reply broke off', true);
  const answered = `The provider answered ${status}`;
  if (status === 402 || /insufficient_quota/.test(call?.responseBody ?? ''))
    return fail('out_of_credit', answered, false);
  if (status === 401 || status === 403) return fail('key_refused', answered, false);
  if (status === 404) return fail('model_not_found', answered, false);
  if (status === 429) return fail('rate_limited', answered, true);
  if (status === 408 || status === 409 || status >= 500) return fail('provider_error', answered, true);
  return fail(/context.(?:length|size|window)/i.test(said) ? 'context_too_long' : 'request_refused', answered, false);
}

function causesOf(error: unknown, depth = 5): unknown[] {
  return error instanceof Error && error.cause && depth > 0 ? [error, ...causesOf(error.cause, depth - 1)] : [error];
}

function isNetworkError(error: unknown): boolean {
  return error instanceof Error && 'code' in error;
}

/** An error sent inside a stream may carry the status that it would have had. */
function statusIn(error: unknown): number | undefined {
  const { code } = Object(error);
  return typeof code === 'number' && code >= 400 && code < 600 ? code : undefined;
}

function messageOf(error: unknown): string {
  const { message, error: inner } = Object(error);
  return String(message ?? inner?.message ?? '');
}

/** Providers quote a refused key back, whole or in part. */
function withoutKeys(message: string, connection: Connection): string {
  const key = connection.apiKey();
  return (key ? message.replaceAll(key, '[key]') : message)
    .slice(0, MAX_MESSAGE_LENGTH)
    .replace(/\b(?:sk|xai|gsk)[-_][\w*-]{4,}|[\w-]*\*{3,}[\w-]*/g, '[key]');
}

function retryAfterMs(headers: Record<string, string> = {}): number | undefined {
  const { 'retry-after-ms': milliseconds, 'retry-after': seconds = 'none' } = headers;
  const wait = [Number(milliseconds), Number(seconds) * 1000, Date.parse(seconds) - Date.now()].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}
