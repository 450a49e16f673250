import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { PGlite, Transaction } from '@electric-sql/pglite';
import type { RunnerOptions } from 'graphile-worker';

type Statement = string | { text: string; values?: unknown[] };

/** One "connection". PGlite has a single session, so BEGIN takes it over until COMMIT or ROLLBACK. */
class Connection extends EventEmitter {
  private open?: { tx: Transaction; end(): void; ended: Promise<void> };
  private stopListening?: () => void;

  constructor(private readonly client: PGlite) {
    super();
  }

  async query(statement: Statement, values?: unknown[]) {
    const text = typeof statement === 'string' ? statement : statement.text;
    const params = typeof statement === 'string' ? values : statement.values;
    // PGlite never yields to the event loop, and a long queue of jobs must not starve requests.
    await setImmediate();
    if (text === 'begin') return this.begin();
    if (text === 'commit' || text === 'rollback') return this.end(text);
    if (text.startsWith('LISTEN')) {
      this.stopListening ??= this.client.onNotification((channel, payload) =>
        this.emit('notification', { channel, payload }),
      );
    }
    const target = this.open?.tx ?? this.client;
    const result = params?.length ? await target.query(text, params) : (await target.exec(text)).at(-1);
    return { rows: result?.rows ?? [], rowCount: result?.affectedRows ?? 0 };
  }

  release() {
    this.stopListening?.();
  }

  private begin() {
    return new Promise<void>((begun, failed) => {
      const ended: Promise<void> = this.client.transaction(
        (tx) =>
          new Promise<void>((end) => {
            this.open = { tx, end, ended };
            begun();
          }),
      );
      ended.catch(failed);
    });
  }

  private async end(how: 'commit' | 'rollback') {
    const { open } = this;
    this.open = undefined;
    if (how === 'rollback') await open?.tx.rollback();
    open?.end();
    await open?.ended;
  }
}

/** As much of `pg.Pool` as graphile-worker uses, over PGlite. */
export function embeddedPool(client: PGlite): RunnerOptions['pgPool'] {
  const pool = Object.assign(new EventEmitter(), {
    options: { max: Number.POSITIVE_INFINITY },
    query: (statement: Statement, values?: unknown[]) => new Connection(client).query(statement, values),
    async connect(callback?: (error: undefined, connection: Connection, release: () => void) => void) {
      const connection = new Connection(client);
      await setImmediate();
      callback?.(undefined, connection, () => connection.release());
      return connection;
    },
  });
  // graphile-worker warns about a pool without these listeners.
  return pool.on('error', () => {}).on('connect', () => {}) as unknown as RunnerOptions['pgPool'];
}
