import { type Logger, pino } from 'pino';
import { codeOf } from '@/db/client';
import type { Settings } from './settings';

export type Log = Logger;

/** An error's message can quote a query's parameters or a customer's words, so only its kind and place are logged. */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return { type: typeof error };
  const frames = error.stack?.split('\n').filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line));
  const inner = error.cause instanceof Error ? error.cause : error;
  const isBug = inner instanceof TypeError || inner instanceof ReferenceError || codeOf(inner)?.startsWith('42');
  return {
    type: error.name,
    code: codeOf(error),
    message: isBug ? inner.message : undefined,
    stack: frames?.slice(0, 8),
  };
}

/** JSON lines on standard error. Log ids, never text or secrets, and pass an error as `{ err }` with a message. */
export const createLog = (settings: Settings): Log =>
  pino({ level: settings.VOUCH_LOG_LEVEL, base: undefined, serializers: { err: describeError } }, process.stderr);
