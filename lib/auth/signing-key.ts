import type { Db } from '@/db/client';
import { signingKeys } from '@/db/schema/platform';
import { newToken } from './tokens';

const name = 'auth';

/** A random key that all instances share through the database, so that a new `VOUCH_SECRET` signs nobody out. */
export async function sharedSigningKey(db: Db): Promise<string> {
  const [row] = await db
    .insert(signingKeys)
    .values({ name, value: newToken() })
    .onConflictDoUpdate({ target: signingKeys.name, set: { name } })
    .returning();
  return (row as { value: string }).value;
}
