/**
 * A signal that aborts with `signal`, or when the time is up. In Node 20, an `AbortSignal.timeout` that only
 * `AbortSignal.any` refers to can be collected before it fires.
 */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(new Error(`It gave no answer within ${ms / 1000} seconds.`)), ms).unref();
  return AbortSignal.any([signal, late.signal]);
}
