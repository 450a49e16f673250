import { closeSync, fsyncSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { drizzle } from 'drizzle-orm/pglite';
import { migrate } from 'drizzle-orm/pglite/migrator';
import { Logger, runMigrations } from 'graphile-worker';
import { connectionOf, type Database, type DatabaseOptions, type Db, StartError } from './client';
import { embeddedPool } from './embedded-pool';
import { lockFolder } from './folder-lock';

interface Stream {
  nfd?: number;
  path: string;
}

const MOUNT = '/pglite/data';

/** PGlite's file system has no fsync, so Postgres's calls do nothing until it is given one. */
function enableFsync(client: PGlite, folder: string) {
  const { node } = client.Module.FS.lookupPath(`${MOUNT}/PG_VERSION`, {});
  (node as unknown as { stream_ops: { fsync(stream: Stream): number } }).stream_ops.fsync = (stream) => {
    // A folder has no descriptor of its own here. Windows cannot sync one.
    if (stream.nfd === undefined && process.platform === 'win32') return 0;
    const descriptor = stream.nfd ?? openSync(join(folder, stream.path.slice(MOUNT.length)), 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      if (stream.nfd === undefined) closeSync(descriptor);
    }
    return 0;
  };
}

/** After a panic, as when its log meets a full disk, PGlite spins for ever on the next query. A restart recovers. */
function exitOnPanic(client: PGlite) {
  const send = client.execProtocolStream.bind(client);
  client.execProtocolStream = (...request) =>
    send(...request).catch((error) => {
      if (error?.severity !== 'PANIC') throw error;
      console.error(
        `The database stopped (${error.message}); nothing committed is lost, so fix that and start Vouch again.`,
      );
      process.exit(1);
    });
}

export async function openEmbedded({ dataDir, migrationsFolder }: DatabaseOptions): Promise<Database> {
  const unlock = await lockFolder(dataDir);
  const folder = join(dataDir, 'postgres');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const client = await PGlite.create(folder, {
    extensions: { vector },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
      // A smaller sample keeps ANALYZE, which blocks the process, short.
      ...['-c', 'default_statistics_target=20'],
    ],
  }).catch(() => {
    throw new StartError(
      `The database in ${dataDir} cannot be opened; check that its disk has room and can be written to.`,
    );
  });
  enableFsync(client, folder);
  exitOnPanic(client);
  const db = drizzle(client, { casing: 'snake_case' });
  const queue = { pgPool: embeddedPool(client), noPreparedStatements: true };
  await migrate(db, { migrationsFolder });
  await runMigrations({ ...queue, logger: new Logger(() => () => {}) });
  return {
    kind: 'embedded',
    db: db as unknown as Db,
    query: async <Row>(text: string, params: unknown[], tx?: Db) =>
      (await (tx ? connectionOf<PGlite>(tx) : client).query<Row>(text, params)).rows,
    listen: async (channel, onMessage) => void (await client.listen(channel, onMessage)),
    queue,
    async close() {
      await client.close();
      await unlock();
    },
  };
}
