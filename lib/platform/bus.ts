import { EventEmitter } from 'node:events';
import type { Database } from '@/db/client';
import type { Topic } from '@/lib/protocol/api/system';
import type { Log } from './log';

const CHANNEL = 'vouch';
const BATCH_MS = 15;
// NOTIFY carries at most 8,000 bytes.
const IDS_A_NOTIFICATION = 80;
const MAX_ID_LENGTH = 64;

/** Hints that something changed. They can be lost, so whoever must not miss a change also polls, slowly. */
export interface Bus {
  /** Call it after the commit. Listeners on this instance hear at once, the others within a few milliseconds. */
  publish(topic: Topic, id?: string): void;
  /** Hears every id of a topic, or just one. It returns the function that unsubscribes. */
  subscribe(
    topic: Topic | `${Topic}:${string}`,
    listener: (id: string, from: 'here' | 'elsewhere') => void,
  ): () => void;
}

export async function createBus(
  database: Database,
  instanceId: string,
  log: Log,
): Promise<Bus & { flush(): Promise<void> }> {
  const emitter = new EventEmitter().setMaxListeners(0);
  const unsent = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function deliver(key: string, from: 'here' | 'elsewhere') {
    const colon = key.indexOf(':');
    emitter.emit(key.slice(0, colon), key.slice(colon + 1), from);
    emitter.emit(key, key.slice(colon + 1), from);
  }

  async function flush() {
    clearTimeout(timer);
    timer = undefined;
    const keys = [...unsent];
    unsent.clear();
    while (keys.length) {
      const payload = [instanceId, ...keys.splice(0, IDS_A_NOTIFICATION)].join('\n');
      await database
        .query('select pg_notify($1, $2)', [CHANNEL, payload])
        .catch((err) => log.debug({ err }, 'A notification was not sent'));
    }
  }

  if (database.kind === 'server') {
    await database.listen(CHANNEL, (payload) => {
      const [sender, ...keys] = payload.split('\n');
      if (sender !== instanceId) for (const key of keys) deliver(key, 'elsewhere');
    });
  }

  return {
    flush,
    publish(topic, id = '') {
      const key = `${topic}:${id.slice(0, MAX_ID_LENGTH)}`;
      deliver(key, 'here');
      if (database.kind === 'embedded') return;
      unsent.add(key);
      timer ??= setTimeout(flush, BATCH_MS);
    },
    subscribe(name, listener) {
      emitter.on(name, listener);
      return () => void emitter.off(name, listener);
    },
  };
}
