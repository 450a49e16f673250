import { setImmediate as breathe } from 'node:timers/promises';
import { and, eq } from 'drizzle-orm';
import type { Db } from '@/db/client';
import { importParts } from '@/db/schema/imports';

const PART_BYTES = 256 * 1024;

export async function writeUpload(db: Db, importId: string, upload: number, file: Blob): Promise<void> {
  for (let part = 0; part * PART_BYTES < file.size; part++) {
    const content = Buffer.from(await file.slice(part * PART_BYTES, (part + 1) * PART_BYTES).arrayBuffer());
    await db.insert(importParts).values({ importId, upload, part, content });
    await breathe();
  }
}

export async function readUpload(db: Db, importId: string, upload: number): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  const ofUpload = and(eq(importParts.importId, importId), eq(importParts.upload, upload));
  while (true) {
    const [row] = await db
      .select()
      .from(importParts)
      .where(and(ofUpload, eq(importParts.part, parts.length)));
    if (row) parts.push(row.content);
    if (row?.content.length !== PART_BYTES) return Buffer.concat(parts);
    await breathe();
  }
}
