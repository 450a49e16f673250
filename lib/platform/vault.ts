import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Problem } from '@/lib/protocol/errors';
import { sha256 } from './digest';

/** Begins every sealed value, so that they can be found wherever they are stored. */
export const SEALED_PREFIX = 'sealed.v1.';

const keyOf = (secret: string) => Buffer.from(hkdfSync('sha256', secret, '', 'vouch vault', 32));

/** Names a key to the other instances without giving it away. */
export const keyIdOf = (secret: string) => sha256(keyOf(secret)).slice(0, 16);

/** Undefined when the value was sealed under none of the given secrets. */
export function unseal(sealed: string, secrets: string[]): string | undefined {
  const bytes = Buffer.from(sealed.slice(SEALED_PREFIX.length), 'base64url');
  for (const secret of secrets) {
    const decipher = createDecipheriv('aes-256-gcm', keyOf(secret), bytes.subarray(0, 12));
    try {
      decipher.setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString('utf8');
    } catch {
      // It was sealed under another of the keys.
    }
  }
}

/** Encrypts with the first of the installation's secrets, which are not in the database, and decrypts with any. */
export function createVault(secrets: string[], peersHaveOurKey: () => boolean) {
  return {
    seal(text: string): string {
      if (!peersHaveOurKey()) {
        throw new Problem('conflict', 'Another instance could not decrypt this. Give them all the same VOUCH_SECRET.');
      }
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', keyOf(secrets[0] as string), nonce);
      const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
      return SEALED_PREFIX + Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url');
    },
    open(sealed: string): string {
      const text = unseal(sealed, secrets);
      if (text !== undefined) return text;
      throw new Problem('unavailable', 'A stored secret cannot be decrypted. Correct VOUCH_SECRET, or enter it again.');
    },
  };
}

export type Vault = ReturnType<typeof createVault>;
