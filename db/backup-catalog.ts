import { sql } from 'drizzle-orm';
import { type Db, rows } from './client';

export interface Table {
  /** Qualified and quoted, as SQL needs it. So are the columns' names. */
  name: string;
  columns: { name: string; type: string }[];
}

/** Our tables and the job queue's. */
const SCHEMAS = sql.raw(`('public', 'graphile_worker')`);

/** Every table that holds an installation's state, read from the database so that a new one is never forgotten. */
export function listTables(db: Db): Promise<Table[]> {
  return rows<Table>(
    db,
    sql`select format('%I.%I', nspname, relname) as name,
        json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) order by attnum)
          as columns
      from pg_class
        join pg_namespace on pg_namespace.oid = relnamespace
        join pg_attribute on attrelid = pg_class.oid and attnum > 0 and not attisdropped and attgenerated = ''
      where relkind = 'r' and nspname in ${SCHEMAS}
        and (nspname, relname) not in (('graphile_worker', 'migrations'), ('public', 'instances'))
        and not exists (select from pg_depend where objid = pg_class.oid and deptype = 'e')
      group by nspname, relname order by 1`,
  );
}

/** `value` is null for a sequence that was never used. */
export function listSequences(db: Db) {
  return rows<{ name: string; value: string | null }>(
    db,
    sql`select format('%I.%I', schemaname, sequencename) as name, last_value::text as value
      from pg_sequences where schemaname in ${SCHEMAS} order by 1`,
  );
}

/** Names the shape of the tables: our latest migration and the job queue's. */
export async function schemaVersion(db: Db): Promise<string> {
  const [row] = await rows<{ version: string }>(
    db,
    sql`select (select max(created_at) from drizzle.__drizzle_migrations) || '.' ||
      (select max(id) from graphile_worker.migrations) as version`,
  );
  return row?.version ?? '';
}

/** Foreign keys and plain indexes. Without them rows load in any order, and several times faster. */
export function listDeferrable(db: Db) {
  return rows<{ drop: string; create: string }>(
    db,
    sql`select format('drop index %s', indexrelid::regclass) as drop, pg_get_indexdef(indexrelid) as create
      from pg_index join pg_class on pg_class.oid = indrelid join pg_namespace on pg_namespace.oid = relnamespace
      where nspname = 'public' and not indisunique and not indisexclusion
      union all
      select format('alter table %s drop constraint %I', conrelid::regclass, conname),
        format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(pg_constraint.oid))
      from pg_constraint join pg_namespace on pg_namespace.oid = connamespace
      where contype = 'f' and nspname in ${SCHEMAS}`,
  );
}
