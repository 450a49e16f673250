import { createParser } from 'eventsource-parser';
import { ApiError } from './request';

/** The server sends a comment more often than this, so a longer silence is a connection that died unannounced. */
const SILENCE_MS = 40_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

export interface Following<Event> {
  /** Sends the request. It is called again for every reconnection. */
  open(request: { headers: Record<string, string>; signal: AbortSignal }): Promise<Response>;
  /** Returns true for the last event. */
  onEvent(event: Event): boolean;
  onConnection?(connected: boolean): void;
  signal: AbortSignal;
}

/**
 * Follows a server-sent event stream until its last event, a 204 or `signal`, resuming after every drop from the last
 * id. It rejects only when the server refuses for good. EventSource cannot do this: it sends no bearer token, and
 * drops events whose names it was not given.
 */
export async function follow<Event>({ open, onEvent, onConnection, signal }: Following<Event>): Promise<void> {
  let lastId: string | undefined;
  let finished = false;
  let retryMs = FIRST_RETRY_MS;

  async function readOnce() {
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    let watchdog = setTimeout(abort, SILENCE_MS);
    signal.addEventListener('abort', abort);
    addEventListener('offline', abort);
    try {
      const response = await open({ headers: lastId ? { 'last-event-id': lastId } : {}, signal: attempt.signal });
      onConnection?.(true);
      finished = response.status === 204;
      const parser = createParser({
        onEvent({ id, event, data }) {
          lastId = id ?? lastId;
          finished = onEvent({ type: event, ...JSON.parse(data) }) || finished;
        },
      });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      while (reader && !finished) {
        const { done, value } = await reader.read();
        if (done) return;
        retryMs = FIRST_RETRY_MS;
        clearTimeout(watchdog);
        watchdog = setTimeout(abort, SILENCE_MS);
        parser.feed(value);
      }
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener('abort', abort);
      removeEventListener('offline', abort);
      if (!finished) abort();
    }
  }

  while (!signal.aborted) {
    await readOnce().catch((error: unknown) => {
      if (error instanceof ApiError && error.final) throw error;
    });
    if (finished || signal.aborted) return;
    onConnection?.(false);
    await pause(retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }
}

/** Waits, but no longer than until the network comes back. */
function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      removeEventListener('online', done);
      resolve();
    };
    addEventListener('online', done);
    setTimeout(done, ms);
  });
}
