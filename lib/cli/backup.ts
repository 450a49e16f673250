import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '@/db/backup';
import { readHeader, restore } from '@/db/backup-restore';
import type { Db } from '@/db/client';
import { openConfiguredDatabase } from '@/lib/platform/platform';
import { readSettings, type Settings } from '@/lib/platform/settings';
import { secretFile } from '@/lib/platform/vault';
import { version } from '@/package.json';

const PROGRESS_MS = 2000;

export async function runBackup(file = `vouch-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.jsonl.gz`) {
  const settings = readSettings(process.env);
  if (!settings.DATABASE_URL && !existsSync(join(settings.VOUCH_DATA_DIR, 'postgres'))) {
    throw new Error(`There is no installation in ${settings.VOUCH_DATA_DIR}; set VOUCH_DATA_DIR or DATABASE_URL.`);
  }
  const secrets = [...splitSecrets(settings.VOUCH_SECRET), ...storedSecrets(settings)];
  if (secrets.length === 0) {
    throw new Error(
      'A backup needs the key to stored secrets; set VOUCH_SECRET or VOUCH_DATA_DIR as it is set for the instances.',
    );
  }
  const total = await withDatabase(settings, (db) =>
    backUp(db, file, { vouchVersion: version, secrets, onProgress: progress() }),
  );
  console.log(`Backed up ${total} rows to ${file}.`);
}

export async function runRestore(file: string, replace: boolean) {
  const settings = readSettings(process.env);
  const header = await readHeader(file);
  const unknown = header.secrets.filter((secret) => !splitSecrets(settings.VOUCH_SECRET).includes(secret));
  const total = await withDatabase(settings, (db) =>
    restore(db, file, { replace, beforeCommit: () => storeSecrets(settings, unknown), onProgress: progress() }),
  );
  console.log(`Restored ${total} rows, as they were at ${header.created_at}.`);
  if (settings.DATABASE_URL && unknown.length > 0) {
    const path = secretFile(settings.VOUCH_DATA_DIR);
    console.log(`The key to stored secrets is in ${path}. Instances with another data folder need it in VOUCH_SECRET.`);
  }
}

async function withDatabase<Result>(settings: Settings, work: (db: Db) => Promise<Result>): Promise<Result> {
  const database = await openConfiguredDatabase(settings);
  return work(database.db).finally(() => database.close());
}

const splitSecrets = (list = '') => list.split(',').flatMap((secret) => secret.trim() || []);

function storedSecrets({ VOUCH_DATA_DIR }: Settings): string[] {
  const file = secretFile(VOUCH_DATA_DIR);
  return existsSync(file) ? splitSecrets(readFileSync(file, 'utf8')) : [];
}

/** The keys that were there stay, so nothing becomes unreadable if the commit then fails. */
function storeSecrets(settings: Settings, secrets: string[]): void {
  if (secrets.length === 0) return;
  const file = secretFile(settings.VOUCH_DATA_DIR);
  const all = new Set([...secrets, ...storedSecrets(settings)]);
  mkdirSync(settings.VOUCH_DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, [...all].join(','), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

function progress() {
  let shownAt = Date.now();
  return (step: string, rowsSoFar: number) => {
    if (Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    console.error(`${rowsSoFar} rows so far; now at ${step}.`);
  };
}
