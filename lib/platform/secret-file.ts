import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, StartError } from '@/db/client';
import { type Settings, splitList } from './settings';

/** Holds the installation's secrets in the form of `VOUCH_SECRET`, when that setting does not give them. */
export const secretFile = ({ VOUCH_DATA_DIR }: Settings) => join(VOUCH_DATA_DIR, 'secret');

const inFile = (settings: Settings) =>
  existsSync(secretFile(settings)) ? splitList(readFileSync(secretFile(settings), 'utf8')) : [];

/** The file's come last, and still decrypt what was stored before `VOUCH_SECRET` was set. */
export const knownSecrets = (settings: Settings) => [...settings.VOUCH_SECRET, ...inFile(settings)];

/** The known secrets, of which there is then at least one. */
export function ensureSecrets(settings: Settings): string[] {
  if (knownSecrets(settings).length > 0) return knownSecrets(settings);
  try {
    mkdirSync(settings.VOUCH_DATA_DIR, { recursive: true, mode: 0o700 });
    // Appended, so that instances which start together from one folder agree on which came first.
    appendFileSync(secretFile(settings), `${randomBytes(32).toString('base64url')},`, { mode: 0o600, flush: true });
  } catch (error) {
    throw new StartError(`${secretFile(settings)} cannot be written (${codeOf(error)}); set VOUCH_SECRET.`);
  }
  return knownSecrets(settings);
}

/** Those that were there stay, so nothing becomes unreadable. */
export function addSecrets(settings: Settings, secrets: string[]): void {
  if (secrets.length === 0) return;
  const file = secretFile(settings);
  mkdirSync(settings.VOUCH_DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, [...new Set([...secrets, ...inFile(settings)])].join(','), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
