import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { codeOf } from './client';

export const backupHeader = z.object({
  format: z.literal('vouch-backup/1'),
  vouch_version: z.string(),
  schema_version: z.string(),
  created_at: z.string(),
  /** What decrypts the stored secrets. */
  secrets: z.array(z.string()),
});
export type BackupHeader = z.infer<typeof backupHeader>;

/** What follows the header, apart from rows. A row is an array of values in Postgres's text form, or null. */
export const backupEntry = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string().nullable() }),
  z.object({ total_rows: z.number() }),
]);

/** Writes gzipped lines. The file appears only once it is complete and on disk, and only its owner can read it. */
export async function writeBackupFile(file: string, lines: AsyncIterable<string>): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(lines, createGzip({ level: 3 }), createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    if (error instanceof Error && 'syscall' in error) throw new Error(`${file} cannot be written (${codeOf(error)}).`);
    throw error;
  }
}

/** gzip's checksum makes this throw before it ends if the file was damaged or cut short. */
export async function* readBackupFile(file: string): AsyncGenerator<string> {
  const input = createGunzip();
  // A failure on either side destroys `input` with it, and so reaches the loop below.
  pipeline(createReadStream(file), input).catch(() => {});
  try {
    // Not readline: it reads far ahead of a slow consumer, and newer versions also split at U+2028.
    let partial = '';
    for await (const text of input.setEncoding('utf8')) {
      const lines: string[] = text.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      yield* lines;
    }
  } catch (error) {
    const code = codeOf(error) ?? '';
    throw new Error(
      code.startsWith('Z_') ? `${file} is damaged, or is not a Vouch backup.` : `${file} cannot be read (${code}).`,
    );
  } finally {
    input.destroy();
  }
}
