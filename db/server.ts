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
  const sql = postgres(url, {
    max: 10,
    onnotice() {},
    connect_timeout: 10,
    backoff: (attempt) => Math.min(0.1 * attempt, 1),
    // Compiling a plan takes longer than any query of ours saves by it.
    connection: { application_name: options.applicationName ?? 'vouch', jit: 'off' },
  });
  return {
    kind: 'server',
    db: drizzle(sql, { casing: 'snake_case' }) as unknown as Db,
    query: <Row>(text: string, params: postgres.SerializableParameter[], tx?: Db) =>
      (tx ? connectionOf<postgres.Sql>(tx) : sql)
        .unsafe(text, params, { prepare: true })
        .execute() as Promise<unknown> as Promise<Row[]>,
    listen: async (channel, onMessage) => void (await sql.listen(channel, onMessage)),
    queue: { connectionString: url, maxPoolSize: 8 },
    close: () => sql.end({ timeout: 2 }),
  };
}
