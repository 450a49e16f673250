import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The writes to a run's log are the statements that carry one of its events. */
const EVENT = /\\?"type\\?": ?\\?"(?:run|turn|model|tool|approval|retrieval|artifact)\.[a-z]+/;
const READY_FOR_QUERY = 'Z'.charCodeAt(0);
const IDLE = 'I'.charCodeAt(0);

export interface Boundary {
  /** Counts the instance's commits to one run's log, from 1. */
  commit: number;
  /**
   * `before`: the write is on its way, or made in a transaction that holds its locks and has not committed.
   * `after`: it has committed, and the instance has not been told.
   */
  side: 'before' | 'after';
}

/** Stands between one instance and Postgres, and stops the traffic at a chosen commit. The product has no test hook. */
export async function startCommitProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let watch: { boundary?: Boundary; runId?: string; commits: number; reached(runId: string): void } | undefined;
  /** What was held back, while the traffic is stopped. */
  let held: (() => void)[] | undefined;

  const pass = (action: () => void) => (held ? held.push(action) : action());

  function stopAt(side: Boundary['side']) {
    if (!watch?.runId || watch.boundary?.side !== side || watch.boundary.commit !== watch.commits) return;
    held = [];
    watch.reached(watch.runId);
    watch = undefined;
  }

  const server = createServer({ noDelay: true }, (instance) => {
    const postgres = connect({ host: target.hostname, port: Number(target.port || 5432), noDelay: true });
    let inTransaction = false;
    let writing = false;
    let unread = Buffer.alloc(0);

    instance.on('data', (data) => {
      const text = data.toString('latin1');
      if (watch && text.includes('run.created')) watch.runId ??= /run_[0-9a-z]{20,}/.exec(text)?.[0];
      if (!watch?.runId || writing || !EVENT.test(text) || !text.includes(watch.runId))
        return pass(() => postgres.write(data));
      writing = true;
      watch.commits++;
      if (!inTransaction) stopAt('before');
      pass(() => postgres.write(data));
      if (inTransaction) stopAt('before');
    });

    postgres.on('data', (data) => {
      // After the start-up, every message from the server is a type, a length and a body.
      unread = Buffer.concat([unread, data]);
      while (unread.length >= 5 && unread.length > unread.readUInt32BE(1)) {
        if (unread[0] === READY_FOR_QUERY) {
          inTransaction = unread[5] !== IDLE;
          if (writing && !inTransaction) stopAt('after');
          writing &&= inTransaction;
        }
        unread = unread.subarray(unread.readUInt32BE(1) + 1);
      }
      pass(() => instance.write(data));
    });

    for (const [socket, other] of [
      [instance, postgres],
      [postgres, instance],
    ] as const) {
      sockets.add(socket);
      socket.on('error', () => {});
      socket.on('close', () => {
        sockets.delete(socket);
        pass(() => other.end());
      });
    }
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url: Object.assign(new URL(databaseUrl), { host, search: 'sslmode=disable' }).href,
    /** Counts the commits of the next run. At the boundary, if one is given, the traffic stops and `reached` is told. */
    watch(boundary?: Boundary, reached: (runId: string) => void = () => {}) {
      const counter = { boundary, commits: 0, reached };
      watch = counter;
      return counter;
    },
    /** Delivers what was held back, late. */
    resume() {
      const actions = held ?? [];
      held = undefined;
      for (const action of actions) action();
    },
    /** Drops every connection and what was held back, as the death of a machine does. */
    reset() {
      held = undefined;
      for (const socket of sockets) socket.destroy();
    },
    close() {
      this.reset();
      server.close();
    },
  };
}
