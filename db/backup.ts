import { sql } from 'drizzle-orm';
import { listSequences, listTables, schemaVersion, type Table } from './backup-catalog';
import { type BackupHeader, writeBackupFile } from './backup-file';
import { type Db, rows } from './client';

export interface BackupOptions {
  vouchVersion: string;
  secrets: string[];
  onProgress?(table: string, rowsSoFar: number): void;
}

const FETCH_BYTES = 32_000_000;
const FETCH_ROWS = 2000;

const line = (value: unknown) => `${JSON.stringify(value)}\n`;

/** Writes one consistent snapshot of everything, while other instances go on working. Resolves to the count of rows. */
export function backUp(db: Db, file: string, options: BackupOptions): Promise<number> {
  let total = 0;

  async function* contents(tx: Db): AsyncGenerator<string> {
    yield line({
      format: 'vouch-backup/1',
      vouch_version: options.vouchVersion,
      schema_version: await schemaVersion(tx),
      created_at: new Date().toISOString(),
      secrets: options.secrets,
    } satisfies BackupHeader);
    for (const table of await listTables(tx)) {
      yield line({ table: table.name, columns: table.columns.map((column) => column.name) });
      for await (const batch of readRows(tx, table)) {
        total += batch.length;
        options.onProgress?.(table.name, total);
        yield `${batch.join('\n')}\n`;
      }
    }
    for (const { name, value } of await listSequences(tx)) yield line({ sequence: name, value });
    yield line({ total_rows: total });
  }

  return db.transaction(
    async (tx) => {
      await tx.execute(sql`set local datestyle = 'ISO'`);
      await writeBackupFile(file, contents(tx));
      return total;
    },
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );
}

/** Each row as JSON text. Postgres's text form is exact for every type and the same in every version. */
async function* readRows(tx: Db, { name, columns }: Table): AsyncGenerator<string[]> {
  // A table of uploaded files is fetched a few rows at a time.
  const size = columns.map((column) => `coalesce(pg_column_size(${column.name}), 0)`).join(' + ');
  const [largest] = await rows<{ bytes: number | null }>(tx, sql.raw(`select max(${size}) as bytes from ${name}`));
  const count = Math.min(FETCH_ROWS, Math.ceil(FETCH_BYTES / (largest?.bytes || 1)));

  const values = columns.map((column) => `${column.name}::text`).join(', ');
  await tx.execute(
    sql.raw(`declare backup no scroll cursor for select to_json(array[${values}])::text as row from ${name}`),
  );
  for (;;) {
    const batch = await rows<{ row: string }>(tx, sql.raw(`fetch ${count} from backup`));
    if (batch.length === 0) break;
    yield batch.map(({ row }) => row);
  }
  await tx.execute(sql`close backup`);
}
