import { drizzle } from 'drizzle-orm/postgres-js';
import { migrate } from 'drizzle-orm/postgres-js/migrator';
import { Logger, runMigrations } from 'graphile-worker';
import postgres from 'postgres';
import { connectionOf, type Database, type DatabaseOptions, type Db, StartError } from './client';

const MIGRATION_LOCK = 7_468_201;

/** Instances that start together take turns, as Drizzle's migrator has no lock of its own. */
async function migrateServer(url: string, migrationsFolder: string) {
  const sql = postgres(url, { max: 1, onnotice() {}, connect_timeout: 10 });
  try {
    const [vector] = await sql`select pg_advisory_lock(${MIGRATION_LOCK}),
      exists (select from pg_available_extensions where name = 'vector') as available`.catch((error) => {
      throw new StartError(`The Postgres server in DATABASE_URL cannot be used: ${error.message || error.code}.`);
    });
    if (!vector?.available) throw new StartError('The Postgres server in DATABASE_URL needs the pgvector extension.');
    await migrate(drizzle(sql), { migrationsFolder });
    await runMigrations({ connectionString: url, logger: new Logger(() => () => {}) });
  } finally {
    await sql.end();
  }
}

export async function openServer(url: string, options: DatabaseOptions): Promise<Database> {
  await migrateServer(url, options.migrationsFolder);
  const connect = (max: number, settings: Record<string, string> = {}) =>
    postgres(url, {
      max,
      onnotice() {},
      connect_timeout: 10,
      backoff: (attempt) => Math.min(0.1 * attempt, 1),
      // Compiling a plan takes longer than any query of ours saves by it.
      connection: { application_name: options.applicationName ?? 'vouch', jit: 'off', ...settings },
    });
  const sql = connect(8);
  // Fixed statements have connections of their own, so that a report or an import never holds up a turn. They find
  // rows by key, and a plan made while the tables were small must still be right when they are large.
  const fixed = connect(5, { enable_seqscan: 'off', enable_hashjoin: 'off', enable_mergejoin: 'off' });
  return {
    kind: 'server',
    db: drizzle(sql, { casing: 'snake_case' }) as unknown as Db,
    async query<Row>(text: string, params: postgres.SerializableParameter[], tx?: Db) {
      const connection = tx ? connectionOf<postgres.Sql>(tx) : fixed;
      return (await connection.unsafe(text, params, { prepare: true })) as unknown as Row[];
    },
    listen: async (channel, onMessage) => void (await sql.listen(channel, onMessage)),
    queue: { connectionString: url, maxPoolSize: 6 },
    close: async () => void (await Promise.all([sql, fixed].map((pool) => pool.end({ timeout: 2 })))),
  };
}
