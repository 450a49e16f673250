import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Db } from '@/db/client';
import { signingKeys } from '@/db/schema/platform';
import { Problem } from '@/lib/protocol/errors';
import type { Settings } from './settings';

/** Holds the secret that encrypts stored secrets, unless `VOUCH_SECRET` gives it. */
export const secretFile = (dataDir: string) => join(dataDir, 'secret');

const randomSecret = () => randomBytes(32).toString('base64url');

function readKeys({ VOUCH_SECRET, VOUCH_DATA_DIR }: Settings): Buffer[] {
  const file = secretFile(VOUCH_DATA_DIR);
  if (!VOUCH_SECRET && !existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, randomSecret(), { mode: 0o600, flush: true });
  }
  // The file still decrypts what was stored before VOUCH_SECRET was set.
  const secrets = [VOUCH_SECRET, existsSync(file) ? readFileSync(file, 'utf8') : undefined].flatMap(
    (list) => list?.split(',') ?? [],
  );
  return secrets.map((secret) => Buffer.from(hkdfSync('sha256', secret.trim(), '', 'vouch vault', 32)));
}

export function createVault(db: Db, settings: Settings) {
  const keys = readKeys(settings);
  return {
    /** Encrypts with a key that is not in the database. */
    seal(secret: string): string {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', keys[0] as Buffer, nonce);
      const body = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
      return `v1.${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url')}`;
    },
    open(sealed: string): string {
      const bytes = Buffer.from(sealed.slice('v1.'.length), 'base64url');
      for (const key of keys) {
        const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
        try {
          return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString('utf8');
        } catch {
          // It was sealed under another of the keys.
        }
      }
      throw new Problem(
        'unavailable',
        'A stored secret cannot be decrypted. Give every instance the same VOUCH_SECRET.',
      );
    },
    /** A random key that all instances share through the database, even when they share no `VOUCH_SECRET`. */
    async signingKey(name: string): Promise<string> {
      const [row] = await db
        .insert(signingKeys)
        .values({ name, value: randomSecret() })
        .onConflictDoUpdate({ target: signingKeys.name, set: { name } })
        .returning();
      return (row as { value: string }).value;
    },
  };
}

export type Vault = ReturnType<typeof createVault>;
