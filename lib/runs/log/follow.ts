import type { Platform } from '@/lib/platform/platform';
import { isTerminal, type RunEvent, type TokenDelta } from '@/lib/protocol/events';
import type { Feed } from './feed';
import { eventsFrom, type StoredEvent } from './rows';
import { READ_TAIL } from './statements';

const POLL_MS = 2000;

export interface Follower {
  /** The last event that the follower already has. */
  after?: number;
  signal?: AbortSignal;
  /** Gets each event once, in order. Returning true stops following. */
  onEvent(event: RunEvent): unknown;
  onDelta?(delta: TokenDelta): void;
}

/** The committed events of a run that is being driven on this instance. */
type Local = (runId: string) => RunEvent[] | undefined;

/**
 * Follows a run until its terminal event. What is committed here arrives from memory. For the rest a notification
 * prompts a read past the cursor, and a slow poll is the guarantee. No connection is held in between.
 */
export function createFollow({ bus, database, log }: Platform, feed: Feed, local: Local) {
  return (runId: string, { after = 0, signal, onEvent, onDelta }: Follower) =>
    new Promise<void>((resolve) => {
      let cursor = after;
      let shown = '';
      let isDone = false;
      let reading: 'no' | 'yes' | 'again' = 'no';

      function deliver(events: RunEvent[]) {
        for (const event of events) {
          if (isDone) return;
          if (event.seq > cursor + 1) return void read();
          const isNew = event.seq > cursor;
          if (isNew) cursor = event.seq;
          if ((isNew && onEvent(event) === true) || isTerminal(event)) finish();
        }
      }

      function showDraft(text: string) {
        if (isDone || text === shown) return;
        const offset = text.startsWith(shown) ? shown.length : 0;
        shown = text;
        onDelta?.({ type: 'token.delta', offset, text: text.slice(offset) });
      }

      async function read() {
        if (reading !== 'no') {
          reading = 'again';
          return;
        }
        reading = 'yes';
        try {
          const [tail] = await database.query<{ finished: boolean; draft: string | null; events: StoredEvent[] }>(
            READ_TAIL,
            [runId, cursor],
          );
          deliver(eventsFrom(tail?.events ?? []));
          if (!tail || tail.finished) finish();
          else if (!local(runId)) showDraft(tail.draft ?? '');
        } catch (err) {
          log.debug({ err }, 'A stream could not read; it will poll');
        }
        const isWanted = (reading as string) === 'again' && !isDone;
        reading = 'no';
        if (isWanted) void read();
      }

      const readIfElsewhere = (_id: string, from: string) => void (from === 'elsewhere' && read());
      const subscriptions = [
        feed.subscribe(runId, deliver, showDraft),
        bus.subscribe(`runs:${runId}`, readIfElsewhere),
        bus.subscribe(`drafts:${runId}`, readIfElsewhere),
      ];
      const poll = setInterval(() => local(runId) || read(), POLL_MS).unref();
      signal?.addEventListener('abort', finish);

      function finish() {
        isDone = true;
        clearInterval(poll);
        signal?.removeEventListener('abort', finish);
        for (const unsubscribe of subscriptions) unsubscribe();
        resolve();
      }

      if (signal?.aborted) return finish();
      const known = local(runId);
      if (!known) return void read();
      deliver(known);
      showDraft(feed.draftOf(runId) ?? '');
    });
}
